"""The rows on which the checks are weighed. Each says in `commands` what should happen. No test split is among them."""

import json
from collections.abc import Iterable
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.real_speech import CORPORA, german, read, trained
from benchmarks.store import WORK
from embrace_bert import train
from embrace_core.rows import Json, Row

ONLY_ACTING = "home-without-questions"
PAIRS = 200
LONG_ROWS, WORDS_BETWEEN = 20, 200
SWITCHING, QUESTION = ("turn_on", "turn_off"), "get_state"
# What Whisper writes for sounds. This list is model-written.
SOUNDS = ["", "...", "♪", "[Music]", "[BLANK_AUDIO]", "(phone rings)", "(alarm beeping)", "[door closes]", "*laughs*"]


class DevSet(NamedTuple):
    """`corpus` names the model. With `by_intent`, a command is right whatever its slots."""

    corpus: str
    rows: list[Row]
    values: Json = None
    by_intent: bool = False


def _intents(rows: list[Row]) -> list[Row]:
    return [
        {"text": row["text"], "commands": [{"label": row["label"], "slots": []}] if "label" in row else []}
        for row in rows
    ]


def _joined(rows: list[Row], count: int, between: str = "and") -> list[Row]:
    """Two requests for different intents in one utterance, as the corpora have next to none."""
    rng, single, made = Random(0), [row for row in rows if len(row["commands"]) == 1], []
    while len(made) < count:
        first, second = rng.sample(single, 2)
        if first["commands"][0]["label"] != second["commands"][0]["label"]:
            text = f"{first['text'].rstrip('.?!')} {between} {second['text']}"
            made.append({"text": text, "commands": first["commands"] + second["commands"]})
    return made


def _with_second_object(rows: list[Row], devices: dict[str, list[str]]) -> list[Row]:
    """A request to switch a device, then "and the" with another. Every second one follows some other request."""
    rng, made = Random(0), []
    single = [row for row in rows if len(row["commands"]) == 1]
    switching = [row for row in single if row["commands"][0]["label"] in SWITCHING]
    while len(made) < PAIRS:
        row, other, before = rng.choice(switching), rng.choice(switching), rng.choice(single)
        (command,), slot = row["commands"], other["commands"][0]["slots"][0]
        if slot not in command["slots"] and before["commands"][0]["label"] != command["label"]:
            text = f"{row['text'].rstrip('.?')} and the {devices[slot['resolved']][0]}."
            commands = [command, {**command, "slots": [slot]}]
            if len(made) % 2:
                text, commands = f"{before['text'][:-1]} and {text}", before["commands"] + commands
            made.append({"text": text, "commands": commands})
    return made


def _nothing_for(texts: Iterable[str]) -> list[Row]:
    return [{"text": text, "commands": []} for text in texts]


def without_questions(folder: Path) -> list[Row]:
    """The training rows of an assistant that only acts, as most first projects do."""
    return [row for row in read(folder / "home" / "train.jsonl") if row["label"] != QUESTION]


def checkpoint_for(corpus: str, folder: Path) -> Path:
    """The one in `runs/`, which is trained if it is missing."""
    checkpoint = WORK / f"{corpus}-default-0"
    if checkpoint.exists():
        return checkpoint
    if corpus != ONLY_ACTING:
        return trained(corpus, "default", folder)
    train(without_questions(folder), checkpoint, values=folder / "home" / "values.json")
    return checkpoint


def dev_sets(folder: Path) -> dict[str, DevSet]:
    later = json.loads((folder / "home" / "values-later.json").read_text("utf-8"))
    probes = read(folder / "home" / "probes.jsonl")
    slurp = _intents(read(folder / "real-speech" / "slurp" / "dev.jsonl.gz"))
    slurp_names = json.loads((folder / "real-speech" / "slurp" / "values.json").read_text("utf-8"))
    barista = read(folder / "real-speech" / "barista" / "dev.jsonl")
    clinc, strange, banking = (
        _intents(read(folder / "few-shot" / f"{name}.jsonl.gz"))
        for name in ("clinc150/dev", "clinc150/out-of-scope-dev", "banking77/dev")
    )
    questions = [row["text"] for row in read(folder / "home" / "train.jsonl") if row["label"] == QUESTION]
    hesitation = " ".join(["um"] * WORDS_BETWEEN)
    return {
        "home probes": DevSet("home", probes, later),
        "home traps": DevSet("home", read(folder / "home" / "traps.jsonl")),
        "home, joined": DevSet("home", _joined(probes, PAIRS), later),
        "home, two devices": DevSet("home", _with_second_object(probes, later["name"]), later),
        "home, too long": DevSet("home", _joined(probes, LONG_ROWS, hesitation), later),
        "home, questions": DevSet(ONLY_ACTING, _nothing_for(questions)),
        "barista, n-best": DevSet("barista", barista),
        "barista, best guess": DevSet("barista", [row | {"nbest": []} for row in barista]),
        "slurp": DevSet("slurp", slurp, by_intent=True),
        "slurp, with names": DevSet("slurp", slurp, slurp_names, by_intent=True),
        "slurp, joined": DevSet("slurp", _joined(slurp, PAIRS), by_intent=True),
        "german": DevSet("german", _intents(german(folder, "dev-whisper-base")), by_intent=True),
        "clinc150": DevSet("clinc150", clinc + strange, by_intent=True),
        "banking77": DevSet("banking77", banking, by_intent=True),
        **{f"{corpus}, sounds": DevSet(corpus, _nothing_for(SOUNDS)) for corpus in CORPORA},
    }
