"""Which files of a folder make up which config and split."""

import re
from collections import defaultdict
from pathlib import Path

from dataset_scripts.corpora.build import stored_configs
from dataset_scripts.formats import FORMATS, extension, read_path
from dataset_scripts.formats.lines import holds
from dataset_scripts.projects import is_export_folder, rasa, templates
from dataset_scripts.rows import ReadOptions
from embrace_core.errors import UserError

SPLIT_NAMES = {"train": "train", "training": "train", "test": "test"} | dict.fromkeys(
    ("dev", "val", "valid", "validation"), "validation"
)


# As in train-00000-of-00002-ab12cd34.parquet, and Spark's part-00000-ab12cd34-….snappy.parquet.
_SHARD = re.compile(r"(?<=\d{5})-[0-9a-f][0-9a-f-]{7,}(?=\.)")


class Files(list[Path]):
    """The paths that make up one split, and the value of their "partition" column if that tells the splits apart."""

    partition: str | None = None


def partitions_of(path: Path, options: ReadOptions) -> dict[str, Files]:
    """MASSIVE keeps its three splits in one file."""
    if (
        extension(path) != ".jsonl"
        or not path.is_file()
        or not holds(path, r'\A(?=.*"partition").*"annot_utt"', options.encoding)
    ):
        return {}
    splits = {}
    for _, record in read_path(path, options):
        if isinstance(record, dict) and (name := SPLIT_NAMES.get(record.get("partition", ""))) and name not in splits:
            splits[name] = Files([path])
            splits[name].partition = record["partition"]
    return splits


def _data_files(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.glob("[!._]*")) if extension(path) in FORMATS and extension(path) != ".md"]


def folder_configs(folder: Path, encoding: str | None) -> dict[str, dict[str, Files]]:
    if configs := stored_configs(folder):
        return {name: {split: Files(paths) for split, paths in splits.items()} for name, splits in configs.items()}
    if (folder / "seq.in").is_file() or is_export_folder(folder):
        return {"default": {"train": Files([folder])}}
    if nlu := rasa.nlu_splits(folder, encoding):
        return {"default": {split: Files(paths) for split, paths in nlu.items()}}
    if paths := templates.template_files(folder, encoding):
        return {"default": {"train": Files(paths)}}
    claims: dict[str, list[Path]] = defaultdict(list)
    for path in sorted(folder.glob("[!._]*")):
        words = [SPLIT_NAMES[word] for word in re.split(r"[-_ ]", _stem(path)) if word in SPLIT_NAMES]
        name = words[0] if len(words) == 1 else "train" if re.match(r"part-\d{5}", path.name) else _stem(path)
        if (path / "seq.in").is_file() or (path.is_file() and extension(path) in FORMATS and extension(path) != ".md"):
            claims[name].append(path)
        elif path.is_dir() and len(words) == 1 and (shards := _data_files(path)):
            claims[name] += shards
    splits = {name: files for split, paths in claims.items() for name, files in _settle(split, paths).items()}
    if not splits and (folder / "data").is_dir():
        return folder_configs(folder / "data", encoding)
    return {"default": splits} if splits else {}


def _stem(path: Path) -> str:
    return path.name.lower().split(".")[0]


def _settle(split: str, paths: list[Path]) -> dict[str, Files]:
    """Numbered files are shards of one split.

    Otherwise the plainest name is the split, and the others go by their own.
    """
    if len({re.sub(r"\d+", "0", _SHARD.sub("", path.name)) for path in paths}) == 1:
        return {split: Files(paths)}
    named = {SPLIT_NAMES.get(_stem(path), _stem(path)): Files([path]) for path in paths}
    if len(named) < len(paths):
        raise UserError(
            f"{' and '.join(map(str, paths))} could each be the {split} split.\n"
            "  Give one of them in place of the folder."
        )
    return named
