"""Rows in, noisier rows out. Importing it does not import torch, and names load on first use."""

from importlib import import_module
from typing import Any

_HOMES = {"Augment": "transform", "ConsistencyFilter": "pssat.consistency", "Pssat": "pssat.transform"}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
