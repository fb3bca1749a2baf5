"""Users' own functions, by name."""

import os
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from embrace_core.errors import UserError
from embrace_core.rows import Json


def import_callable(name: str) -> Callable[..., Json]:
    """Find `module:function`, also in the current folder."""
    module, _, function = name.rpartition(":")
    if module.endswith(".py"):
        sys.path.append(str(Path(module).resolve().parent))
        module = Path(module).stem
    sys.path.append(os.getcwd())
    try:
        found = getattr(import_module(module), function)
    except Exception as error:  # whatever the user's module raises
        raise UserError(
            f"cannot import {name} ({type(error).__name__}: {error}).\n"
            "  Give module:function, with the module in this folder or installed."
        ) from error
    if not callable(found):
        raise UserError(f"{name} is not a function.\n  Give module:function.")
    return found
