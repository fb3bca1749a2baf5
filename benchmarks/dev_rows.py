"""The rows on which the checks are weighed. Each says in `commands` what should happen. No test split is among them."""

from pathlib import Path
from random import Random

from benchmarks.corpora import CORPORA, QUESTION, SENTENCES, read, values_in
from benchmarks.oracle import SEED, drawn_rows
from benchmarks.row_sets import RowSet, nothing_for, split_sets
from embrace_core.rows import Row, near_of

PAIRS = 200
LONG_ROWS, SENTENCES_IN_A_MESSAGE = 50, 20
SWITCHING = ("turn_on", "turn_off")
ONE_SWITCH = [[label] for label in SWITCHING]
DELAYS = ("tomorrow", "at nine", "in ten minutes", "tonight", "when I get home")
# What Whisper writes for sounds. This list is model-written.
SOUNDS = ["", "...", "♪", "[Music]", "[BLANK_AUDIO]", "(phone rings)", "(alarm beeping)", "[door closes]", "*laughs*"]


def _joined(rows: list[Row], count: int) -> list[Row]:
    """Two requests for different intents in one utterance, as the corpora have next to none."""
    rng, single, made = Random(0), [row for row in rows if len(row["commands"]) == 1], []
    while len(made) < count:
        first, second = rng.sample(single, 2)
        if first["commands"][0]["label"] != second["commands"][0]["label"]:
            text = f"{first['text'].rstrip('.?!')} and {second['text']}"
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


def _in_other_rooms(folder: Path) -> list[str]:
    """Requests for a device in a room that has none of its name."""
    devices = [each for each in values_in(folder / "home" / "house.json")["name"].values() if "area" in each]
    real = {(name, each["area"]) for each in devices if each["kind"] != "lock" for name in each["names"]}
    names, rooms = (sorted(set(column)) for column in zip(*real, strict=True))
    return [f"Turn on the {name} in the {room}." for name in names for room in rooms if (name, room) not in real]


def _delayed_and_corrected(rows: list[Row]) -> list[str]:
    """A request for later, and a correction that leaves open whether the time still holds."""
    rng = Random(0)
    plain = [row["text"].rstrip(".?") for row in rows if [each["label"] for each in row["commands"]] in ONE_SWITCH]
    return [f"{rng.choice(plain)} {rng.choice(DELAYS)}, no, {rng.choice(plain).lower()}." for _ in range(PAIRS)]


def _long_messages(rows: list[Row]) -> list[Row]:
    """Many sentences of one intent, and then one of another, which lies beyond what the model reads."""
    rng, made = Random(0), []
    for _ in range(LONG_ROWS):
        first, last = rng.sample(rows, 2)
        alike = [row["text"] for row in rows if row["commands"] == first["commands"]]
        text = " ".join([*rng.choices(alike, k=SENTENCES_IN_A_MESSAGE), last["text"]])
        made.append({"text": text, "commands": first["commands"] + last["commands"]})
    return made


def template_sets() -> dict[str, RowSet]:
    """Draws from Home Assistant's templates that mean nothing to hassil when the speaker's room is left out."""
    rows, oracle = drawn_rows(SEED + 1)
    texts = [row["text"] for row in rows if near_of(row) and oracle({"text": row["text"]}) is None]
    return {"templates, no room": RowSet("templates", nothing_for(texts))}


def dev_sets(folder: Path) -> dict[str, RowSet]:
    sets, later = split_sets(folder, "dev"), values_in(folder / "home" / "values-later.json")
    probes, slurp = read(folder / "home" / "probes.jsonl"), sets["slurp"]
    questions = [row["text"] for row in read(folder / "home" / "train.jsonl") if row["label"] == QUESTION]
    callers = [row["text"] for row in read(folder / "calls" / "restaurants" / "dev.jsonl")]
    return sets | {
        "home probes": RowSet("home", probes, later),
        "home, joined": RowSet("home", _joined(probes, PAIRS), later),
        "home, two devices": RowSet("home", _with_second_object(probes, later["name"]), later),
        "home, delayed and corrected": RowSet("home", nothing_for(_delayed_and_corrected(probes)), later),
        "banking77, too long": sets["banking77"]._replace(rows=_long_messages(sets["banking77"].rows)),
        "house, other rooms": RowSet("house", nothing_for(_in_other_rooms(folder))),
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
