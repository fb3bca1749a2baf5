"""doccano's zip: one file for all, or one for each member with every example and that member's labels."""

import tempfile
from pathlib import Path

from dataset_scripts.formats import fasttext, read_path
from dataset_scripts.projects.archives import Archive
from dataset_scripts.projects.project import Project
from dataset_scripts.rows import Located, ReadOptions
from embrace_core.errors import UserError

SUFFIXES = (".jsonl", ".json", ".csv", ".txt")
_ANNOTATIONS = ("label", "cats", "entities")


def _records(archive: Archive, name: str, is_fasttext: bool, options: ReadOptions) -> list[Located]:
    """The readers take a path, so the file is in a temporary folder for a moment, under a name of ours."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, f"member{Path(name).suffix}")
        path.write_text(archive.text(name), "utf-8", newline="")
        try:
            read = fasttext.read if is_fasttext else read_path
            return [(place.replace(str(path), archive.place(name)), each) for place, each in read(path, options)]
        except UserError as error:
            raise UserError(str(error).replace(str(path), archive.place(name))) from None


def read(archive: Archive, options: ReadOptions) -> Project | None:
    """Of several members' annotations, the first counts. None where the zip has no such files."""
    if not archive.names or any("/" in name or not name.endswith(SUFFIXES) for name in archive.names):
        return None
    texts = [name for name in archive.names if name.endswith(".txt")]
    has_labels = bool(texts) and any("__label__" in archive.text(name) for name in archive.names)
    files = [_records(archive, name, has_labels and name in texts, options) for name in archive.names]
    records = [each for file in files for each in file]
    if not records or not all(isinstance(each, dict) and ("id" in each or "text" in each) for _, each in records):
        return None
    if len(files) == 1:
        return Project(records)
    chosen: dict[str, Located] = {}
    for place, record in records:
        key = str([record.get(name) for name in ("id", "text", "data")])
        if key not in chosen or not any(map(chosen[key][1].get, _ANNOTATIONS)):
            chosen[key] = (place, record)
    return Project(list(chosen.values()))
