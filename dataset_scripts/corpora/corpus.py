"""What describes a public corpus, and the readers that corpora share."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from dataset_scripts.corpora.download import Repository
from dataset_scripts.formats import read_path
from dataset_scripts.rows import ReadOptions
from embrace_core.rows import Json

Split = Callable[[], Iterator[Json]]


@dataclass(frozen=True)
class Corpus:
    """`configs` maps each config to its splits, and the first config is the default."""

    title: str
    about: str
    repository: Repository
    license_id: str
    license: str
    citation: str
    configs: dict[str, dict[str, Split]]


def pinned(name: str) -> Repository:
    """The commit and the checksums of a repository, from `pins.json`."""
    return Repository(name, **json.loads(Path(__file__).with_name("pins.json").read_text(encoding="utf-8"))[name])


def records(repository: Repository, path: str) -> Iterator[Json]:
    """Read a pinned file, or a pinned seq.in folder."""
    inside = [repository.fetch(name) for name in repository.checksums if name.startswith(f"{path}/")]
    local = inside[0].parent if inside else repository.fetch(path)
    return (record for _, record in read_path(local, ReadOptions()))
