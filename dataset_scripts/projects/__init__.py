"""Other tools' projects and exports, which hold lists of values beside their rows."""

from pathlib import Path

from dataset_scripts.projects import rasa
from dataset_scripts.projects.project import Project
from dataset_scripts.rows import ReadOptions


def open_project(paths: list[Path], options: ReadOptions) -> Project | None:
    """None where the files are plain rows."""
    if all(rasa.is_nlu_file(path, options.encoding) for path in paths):
        return rasa.read(paths, options.encoding)
    return None
