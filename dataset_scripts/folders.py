"""Which files of a folder make up which config and split."""

import re
from collections import defaultdict
from pathlib import Path

from dataset_scripts.corpora.build import stored_configs
from dataset_scripts.formats import FORMATS, extension
from dataset_scripts.projects import rasa
from perturbation_aug.errors import UserError

SPLIT_NAMES = {"train": "train", "training": "train", "test": "test"} | dict.fromkeys(
    ("dev", "val", "valid", "validation"), "validation"
)


class Files(list[Path]):
    """The paths that make up one split."""


def folder_configs(folder: Path, encoding: str | None) -> dict[str, dict[str, Files]]:
    if configs := stored_configs(folder):
        return {name: {split: Files(paths) for split, paths in splits.items()} for name, splits in configs.items()}
    if (folder / "seq.in").is_file():
        return {"default": {"train": Files([folder])}}
    if nlu := rasa.nlu_splits(folder, encoding):
        return {"default": {split: Files(paths) for split, paths in nlu.items()}}
    claims: dict[str, list[Path]] = defaultdict(list)
    for path in sorted(folder.glob("[!.]*")):
        if extension(path) in FORMATS or (path / "seq.in").is_file():
            words = [SPLIT_NAMES[word] for word in re.split(r"[-_ ]", _stem(path)) if word in SPLIT_NAMES]
            claims[words[0] if len(words) == 1 else _stem(path)].append(path)
    splits = {name: files for split, paths in claims.items() for name, files in _settle(split, paths).items()}
    return {"default": splits} if splits else {}


def _stem(path: Path) -> str:
    return path.name.lower().split(".")[0]


def _settle(split: str, paths: list[Path]) -> dict[str, Files]:
    """Numbered files are shards of one split.

    Otherwise the plainest name is the split, and the others go by their own.
    """
    if len({re.sub(r"\d+", "0", path.name) for path in paths}) == 1:
        return {split: Files(paths)}
    named = {SPLIT_NAMES.get(_stem(path), _stem(path)): Files([path]) for path in paths}
    if len(named) < len(paths):
        raise UserError(
            f"{' and '.join(map(str, paths))} could each be the {split} split.\n"
            "  Give one of them in place of the folder."
        )
    return named
