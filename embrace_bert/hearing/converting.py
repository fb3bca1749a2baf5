"""Find a Whisper checkpoint, and convert it for CTranslate2 once."""

import json
import logging
import shutil
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

from dataset_scripts.outputs import whole_folder
from embrace_bert.progress import progress
from embrace_core.errors import UserError, loading
from perturbation_aug.pretrained import model_folder, quiet_transformers

WEIGHTS = "model.bin"
VERSION = 1  # of what is cached

logger = logging.getLogger(__name__)


def default_for(language: str) -> str:
    return "openai/whisper-base.en" if language == "en" else "openai/whisper-small"


def converted(name: str | Path) -> Path:
    """A folder that CTranslate2 reads. Once a Hub id is in the cache, the network is not asked again."""
    cached = _place_of(name)
    if (cached / WEIGHTS).is_file():
        return cached
    if (Path(name) / WEIGHTS).is_file():
        return Path(name)
    if not (Path(name) / "config.json").is_file() and (Path(name).exists() or str(name).count("/") != 1):
        raise UserError(
            f"there is no recogniser {name}.\n"
            f"  Give a Whisper checkpoint's folder, or a Hub id such as {default_for('en')}."
        )
    source = model_folder(name, also=[WEIGHTS], shows_progress=True)
    with loading(name):
        if (source / WEIGHTS).is_file():
            return source
        if json.loads((source / "config.json").read_text("utf-8")).get("model_type") != "whisper":
            raise UserError(f"{name} is not a Whisper model.\n  Give one such as {default_for('en')}.")
        if not find_spec("torch") or not find_spec("transformers"):
            raise UserError(
                f"converting {name} needs torch and transformers.\n"
                f"  Use it once with the full install, and copy {cached} here. Or name a checkpoint for faster-whisper."
            )
        logger.info("Converting %s, once, into %s.", name, cached)
        with whole_folder(cached, "recogniser") as folder:
            _convert(source, folder)
    return cached


def _place_of(name: str | Path) -> Path:
    """That of a folder changes with its files."""
    from huggingface_hub.constants import HF_HOME

    files = sorted(Path(name).resolve().iterdir()) if Path(name).is_dir() else []
    stamps = [(str(each), each.stat().st_mtime_ns) for each in files if each.is_file()]
    key = sha256(repr((VERSION, stamps or str(name))).encode()).hexdigest()[:12]
    return Path(HF_HOME) / "embrace-bert" / "recognisers" / f"{Path(name).name[:50]}-{key}"


@quiet_transformers()
def _convert(source: Path, folder: Path) -> None:
    with progress("Converting", total=3, unit="step") as bar:
        from ctranslate2.converters import TransformersConverter
        from transformers import AutoTokenizer

        bar.update()
        TransformersConverter(str(source)).convert(str(folder / "new"), quantization="int8")
        shutil.copytree(folder / "new", folder, dirs_exist_ok=True, copy_function=shutil.move)
        (folder / "new").rmdir()
        bar.update()
        AutoTokenizer.from_pretrained(source).backend_tokenizer.save(str(folder / "tokenizer.json"))
        bar.update()
