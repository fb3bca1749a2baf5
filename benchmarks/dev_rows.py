"""The rows on which the checks are weighed. Each says in `commands` what should happen. No test split is among them."""

from pathlib import Path
from random import Random

from benchmarks.corpora import CORPORA, QUESTION, SENTENCES, read, values_in
from benchmarks.row_sets import RowSet, nothing_for, split_sets
from embrace_core.rows import Row

PAIRS = 200
LONG_ROWS, WORDS_BETWEEN = 20, 200
SWITCHING = ("turn_on", "turn_off")
# What Whisper writes for sounds. This list is model-written.
SOUNDS = ["", "...", "♪", "[Music]", "[BLANK_AUDIO]", "(phone rings)", "(alarm beeping)", "[door closes]", "*laughs*"]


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


def _with_other_kinds(folder: Path) -> list[str]:
    """Requests to lock what is no lock."""
    devices = values_in(folder / "home" / "house.json")["name"].values()
    locks = {name for each in devices if each["kind"] == "lock" for name in each["names"]}
    return [f"Lock the {name}." for name in sorted({each["names"][0] for each in devices} - locks)]


def dev_sets(folder: Path) -> dict[str, RowSet]:
    sets, later = split_sets(folder, "dev"), values_in(folder / "home" / "values-later.json")
    probes, slurp = read(folder / "home" / "probes.jsonl"), sets["slurp"]
    questions = [row["text"] for row in read(folder / "home" / "train.jsonl") if row["label"] == QUESTION]
    callers = [row["text"] for row in read(folder / "calls" / "restaurants" / "dev.jsonl")]
    hesitation = " ".join(["um"] * WORDS_BETWEEN)
    return sets | {
        "home probes": RowSet("home", probes, later),
        "home, joined": RowSet("home", _joined(probes, PAIRS), later),
        "home, two devices": RowSet("home", _with_second_object(probes, later["name"]), later),
        "home, too long": RowSet("home", _joined(probes, LONG_ROWS, hesitation), later),
        "house, other kinds": RowSet("house", nothing_for(_with_other_kinds(folder))),
        "home, other talk": RowSet("home", nothing_for(callers)),
        "home, questions": RowSet("home-without-questions", nothing_for(questions)),
        "slurp, with names": slurp._replace(values=values_in(folder / "real-speech" / "slurp" / "values.json")),
        "slurp, joined": slurp._replace(rows=_joined(slurp.rows, PAIRS)),
        **{name: RowSet(name, read(SENTENCES / f"{name}.jsonl")) for name in ("home", "clinic")},
        **{name: RowSet(name, read(SENTENCES / name / "dev.jsonl")) for name in ("car-en", "car-de")},
        **{
            f"{corpus}, sounds": RowSet(corpus, nothing_for(SOUNDS))
            for corpus in CORPORA
            if corpus not in ("hotel", "house")
        },
    }
