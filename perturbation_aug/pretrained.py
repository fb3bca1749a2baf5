"""Find a model by folder or Hub id, and say in one message why it cannot be had."""

import logging
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from embrace_core.errors import UserError, hub_failure

logger = logging.getLogger(__name__)

_NEEDED = ["*.json", "*.txt", "*.model", "model*.safetensors", "model.onnx"]


class _NoBar(tqdm):
    def __init__(self, *arguments: Any, name: str = "", **settings: Any) -> None:
        super().__init__(*arguments, **settings | {"disable": True})


class _BarOnATerminal(tqdm):
    def __init__(self, *arguments: Any, name: str = "", **settings: Any) -> None:
        super().__init__(*arguments, **settings | {"disable": None, "leave": False})


def model_folder(
    name: str | Path, subfolder: str | None = None, also: Sequence[str] = (), shows_progress: bool = False
) -> Path:
    """Give the local folder of a model, downloading it if need be. With no network, a cached copy serves.

    `also` names files to fetch beside the usual ones.
    """
    path = Path(name)
    if path.is_dir():
        if not (path / "config.json").is_file():
            raise UserError(
                f"{name} has no config.json, so it is not a model.\n  Give the folder that `train` or `export` wrote."
            )
        return path
    if path.exists() or not isinstance(name, str) or not re.fullmatch(r"(\w[\w.-]*/)?\w[\w.-]*", name):
        raise UserError(
            f"there is no model folder {name}.\n  Give the folder that `train` or `export` wrote, or a Hub id."
        )
    from huggingface_hub import hf_hub_download, snapshot_download, try_to_load_from_cache

    download = partial(snapshot_download, name, tqdm_class=_NoBar)
    try:
        cached = try_to_load_from_cache(name, "config.json")
        if shows_progress and not cached:
            download = partial(snapshot_download, name, tqdm_class=_BarOnATerminal)
        hf_hub_download(name, "config.json", tqdm_class=_NoBar)
        if not cached:
            logger.info("Downloading %s.", name)
        path = Path(download(allow_patterns=[*_NEEDED, *also], ignore_patterns=["*/*"]))
        if subfolder:
            download(allow_patterns=[f"{subfolder}/*"])
        if not any(path.glob("model*.safetensors")) and not (path / "model.onnx").exists():
            download(allow_patterns=["pytorch_model*.bin"])
    except Exception as error:  # the Hub's errors and its HTTP client's share no base class
        if isinstance(error, OSError) and error.errno and error.filename:
            raise
        hint = "" if "/" in name else " If you meant a folder, check its path."
        raise UserError(f'"{name}" is not a folder here or in the cache, and {hub_failure(error)}{hint}') from None
    return path


@contextmanager
def quiet_transformers() -> Iterator[None]:
    """Hide its progress bars and load reports for a while, unless the user has asked it for more than warnings."""
    from transformers.utils import logging as settings

    if os.environ.get("EMBRACE_BERT_DEBUG") or settings.get_verbosity() < logging.WARNING:
        yield
        return
    verbosity = settings.get_verbosity()
    hook = settings.set_tqdm_hook(lambda _, arguments, keywords: _NoBar(*arguments, **keywords))
    settings.set_verbosity(max(verbosity, logging.ERROR))
    try:
        yield
    finally:
        settings.set_tqdm_hook(hook)
        settings.set_verbosity(verbosity)
