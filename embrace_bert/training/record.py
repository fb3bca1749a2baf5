"""What a run was, as stored in a checkpoint's `training.json`. Its card is made from this alone."""

import json
import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from dataset_scripts.sources import Source
from embrace_bert import __version__
from embrace_bert.training.recipe import Recipe
from perturbation_aug.utterance import Row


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
    settings: dict[str, Any]
    labels: dict[str, int]
    slots: dict[str, int]
    validation: dict[str, dict[str, float]]
    examples: list[str]

    @classmethod
    def of(
        cls,
        source: Source,
        rows: Sequence[Row],
        held: Sequence[Row],
        learnt_from_all: bool,
        recipe: Recipe,
        arguments: Any,
        validation: dict[str, dict[str, float]],
    ) -> "RunRecord":
        settings = {
            name: public_name(value) if isinstance(value, str | os.PathLike) else value
            for name, value in asdict(recipe).items()
        }
        settings |= {
            "seed": arguments.seed,
            "steps": arguments.max_steps,
            "batch_size": arguments.train_batch_size,
            "learning_rate": arguments.learning_rate,
            "processes": arguments.world_size,
        }
        return cls(
            version=__version__,
            data=public_name(source.name),
            rows=len(rows),
            validation_rows=len(held),
            learnt_from_all=learnt_from_all,
            real_transcripts=sum("reference" in row or "nbest" in row for row in rows),
            settings=settings,
            labels=dict(Counter(row["label"] for row in rows if "label" in row).most_common()),
            slots=dict(Counter(slot["name"] for row in rows for slot in row.get("slots") or ()).most_common()),
            validation=validation,
            examples=list({row.get("label", row["text"]): row["text"] for row in rows}.values())[:10]
            if recipe.quote_examples
            else [],
        )

    @property
    def noise(self) -> str:
        return self.settings["noise"] or ("none" if self.real_transcripts == self.rows else "voice")

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1, ensure_ascii=False) + "\n"
