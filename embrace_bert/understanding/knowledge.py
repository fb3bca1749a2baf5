"""What training learnt beside the weights, as a checkpoint and an export store it."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from dataset_scripts.values import Values
from perturbation_aug.errors import check_version
from perturbation_aug.pretrained import loading

FILE = "commands.json"
VERSION = 1


@dataclass(frozen=True)
class IntentFacts:
    """From the intent's training rows. `slots` gives the most times that each one occurs in a row."""

    slots: dict[str, int]


@dataclass(frozen=True)
class Knowledge:
    """The defaults are for a checkpoint that has no such file. A model with slots only has the one intent ""."""

    language: str | None = None
    values: Values = field(default_factory=dict)
    intents: dict[str, IntentFacts] = field(default_factory=dict)

    def save(self, folder: Path) -> None:
        (folder / FILE).write_text(json.dumps({"version": VERSION} | asdict(self), ensure_ascii=False), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Knowledge":
        if not (folder / FILE).is_file():
            return cls()
        with loading(folder):
            stored = json.loads((folder / FILE).read_text("utf-8"))
            check_version(f"the commands file {folder / FILE}", stored.pop("version", None), VERSION)
            return cls(
                **stored | {"intents": {name: IntentFacts(**facts) for name, facts in stored["intents"].items()}}
            )
