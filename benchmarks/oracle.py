"""Whether rows from Home Assistant's English templates, and a model's commands for them, are what hassil gives.

    pip install home-assistant-intents
    python -m benchmarks.oracle [rows] [model]

The model is trained on other draws from the same templates, and is kept in `runs/`.
"""

import argparse
import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from random import Random

from hassil import Intents, TextSlotList, recognize_best

from benchmarks.store import WORK, Result, Store, markdown
from embrace_bert import Source, load, train
from embrace_bert.metrics.commands import commands_of
from embrace_core.catalogue import Catalogue
from embrace_core.rows import Command, Json, Record, Row, near_of

ROWS, SEED = 2500, 1
# An invented home, model-written.
NAMES = {
    "light": "desk lamp, wall sconce, chandelier, reading lamp",
    "switch": "kettle, coffee maker",
    "fan": "extractor, air circulator",
    "cover": "skylight, roller shutter",
    "valve": "sprinkler, water main",
    "lock": "front door, bike shed",
    "climate": "thermostat, heat pump",
    "media_player": "TV, soundbar",
    "sensor": "outdoor humidity, battery level",
    "binary_sensor": "letterbox, motion detector",
    "person": "Maria, Tom",
    "weather": "forecast service",
    "todo": "chores, errands",
    "scene": "movie night, sunrise",
    "script": "bedtime routine",
    "button": "doorbell chime",
    "vacuum": "Roomba",
    "lawn_mower": "Mowbot",
}
HOME: Record = {
    "name": {name: {"names": [name], "kind": kind} for kind, names in NAMES.items() for name in names.split(", ")},
    "area": ["kitchen", "living room", "bedroom", "study", "hallway"],
    "floor": ["upstairs", "basement"],
}

Meaning = tuple[str | None, dict[str, Json]]


class Oracle:
    """hassil, called as Home Assistant calls it."""

    def __init__(self, templates: Record, values: Record) -> None:
        self._intents = Intents.from_dict(templates)
        self._lists = {
            slot: TextSlotList.from_tuples(
                (name, entry.value, {key.replace("kind", "domain"): each for key, each in entry.attributes})
                for entry in listed.entries
                for name in entry.names
            )
            for slot, listed in Catalogue.parse(values).lists.items()
        }

    def __call__(self, row: Row) -> Meaning | None:
        found = recognize_best(
            row["text"], self._intents, self._lists, intent_context=near_of(row), best_slot_name="name"
        )
        return found and (found.intent.name, {each.name: _plain(each.value) for each in found.entities_list})


def _plain(value: Json) -> Json:
    return value.casefold() if isinstance(value, str) else value


def meaning(commands: Sequence[Command] | None) -> Meaning | None:
    if not commands or commands[1:]:
        return None
    return commands[0]["label"], {
        slot["name"]: _plain(slot.get("resolved", slot["value"])) for slot in commands[0]["slots"]
    }


@contextmanager
def _templates() -> Iterator[tuple[Record, Path]]:
    from home_assistant_intents import get_intents

    templates = get_intents("en")
    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch, "en.json")).write_text(json.dumps(templates))
        yield templates, path


def drawn_rows(seed: int) -> tuple[list[Row], Oracle]:
    with _templates() as (templates, path):
        rows = Random(0).sample(list(Source(path).filled_with(Catalogue.parse(HOME), seed)), ROWS)
    return rows, Oracle(templates, HOME)


def templates_checkpoint() -> Path:
    """It is trained if `runs/` lacks it."""
    checkpoint = WORK / "templates-default-0"
    if not checkpoint.exists():
        with _templates() as (_, path):
            train(path, checkpoint, values=HOME)
    return checkpoint


def measure(what: str) -> Result:
    rows, oracle = drawn_rows(SEED)
    answers = load(templates_checkpoint()).predict(rows) if what == "model" else rows
    found, wanted = [meaning(commands_of(each)) for each in answers], map(oracle, rows)
    same = [left is not None and left == right for left, right in zip(found, wanted, strict=True)]
    declined = sum(each.get("commands") == [] for each in answers)
    return {"same": sum(same) / ROWS, "declined": declined / ROWS}


def table() -> str:
    titles = {"rows": "The rows' own labels and slots", "model": "A trained model's commands"}
    rows = [
        [
            titles[name],
            *(f"{100 * each:.1f}" for each in (run["same"], run["declined"], 1 - run["same"] - run["declined"])),
        ]
        for name, run in Store("oracle").read().items()
    ]
    return markdown(["Against hassil", "The same", "Declined", "Other"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="*", default=["rows", "model"])
    for run in parser.parse_args().runs:
        Store("oracle").once(run, {"templates": version("home-assistant-intents")}, measure, run)
    print(table())


if __name__ == "__main__":
    main()
