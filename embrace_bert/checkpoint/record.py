"""What a run was, as stored in a checkpoint's `training.json`. Its card is made from this alone."""

import json
import os
import re
from dataclasses import asdict, dataclass
from pathlib import Path

from embrace_core.rows import Record

# For each set of rows, each metric.
Scores = dict[str, dict[str, float]]


def public_name(name: str | os.PathLike[str]) -> str:
    """A card may be published, so it names a local file but not the folders above it.

    The name may be several joined by "+", and each may end in `:CONFIG` or `:SPLIT`.
    """
    name = os.fspath(name)
    if os.path.exists(name):
        return Path(name).resolve().name
    if parts := re.fullmatch(r"(.+)([:+])([^:+]+)", name):
        return public_name(parts[1]) + parts[2] + (parts[3] if parts[2] == ":" else public_name(parts[3]))
    return name


@dataclass(frozen=True)
class RunRecord:
    version: str
    data: str
    rows: int
    validation_rows: int
    learnt_from_all: bool
    real_transcripts: int
    settings: Record
    labels: dict[str, int]
    slots: dict[str, int]
    validation: Scores
    examples: list[str]

    @property
    def noise(self) -> str:
        return self.settings["noise"] or ("none" if self.real_transcripts == self.rows else "voice")

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1, ensure_ascii=False) + "\n"
