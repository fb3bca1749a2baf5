"""Rows that say in `commands` what should happen, from the corpora that have a `dev` and a `test` split."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpora import german, half_of_clinc, read, values_in
from embrace_bert.inference.predictor import Predictor
from embrace_bert.metrics.commands import commands_of
from embrace_bert.understanding.prediction import Prediction
from embrace_core.rows import Command, Json, Row


def only_intents(commands: list[Command]) -> list[Command]:
    return [command | {"slots": []} for command in commands]


def only_names(commands: list[Command]) -> list[Command]:
    """One command with the names of all, or none."""
    names = {slot["resolved"]: slot for each in commands for slot in each["slots"] if slot["name"] == "name"}
    return [commands[0] | {"slots": list(names.values())}] if names else []


def only_devices(commands: list[Command]) -> list[Command]:
    return [each | {"slots": [slot for slot in each["slots"] if slot["name"] == "name"]} for each in commands]


class RowSet(NamedTuple):
    """`corpus` names the model. `judged` gives what counts of an answer's commands."""

    corpus: str
    rows: list[Row]
    values: Json = None
    judged: Callable[[list[Command]], list[Command]] = list

    def answers(self, model: Predictor, min_score: float | None = None) -> list[Prediction]:
        heard = [{name: row[name] for name in ("text", "nbest", "context") if name in row} for row in self.rows]
        answers = model.predict(heard, values=self.values, min_score=min_score, now=TODAY)
        return [answer | {"commands": self.judged(answer["commands"])} for answer in answers]


TODAY = "2026-04-08"  # for the clinic's dates


def nothing_for(texts: Iterable[str]) -> list[Row]:
    return [{"text": text, "commands": []} for text in texts]


def by_intent(corpus: str, rows: list[Row], known: set[str] | None = None) -> RowSet:
    """A row with no label, or with one that is not `known`, must do nothing."""

    def commands(row: Row) -> list[Command]:
        is_request = "label" in row and (known is None or row["label"] in known)
        return [{"label": row["label"], "slots": []}] if is_request else []

    heard = ({name: row[name] for name in ("text", "nbest", "id") if name in row} for row in rows)
    asked = [each | {"commands": commands(row)} for each, row in zip(heard, rows, strict=True)]
    return RowSet(corpus, asked, judged=only_intents)


def _strangers(folder: Path, split: str) -> RowSet:
    """Callers who say their name, when every second name is gone from the list."""
    names = values_in(folder / "calls" / "identify" / "values.json")["name"][::2]
    customers, rows = set(names), []
    for row in read(folder / "calls" / "identify" / f"{split}.jsonl.gz"):
        if row["context"]["asked"] == "name" and row["attempt"] < 2:
            is_customer = row["slots"][0]["resolved"] in customers
            rows.append(row | {"commands": [{"label": row["label"], "slots": row["slots"]}] if is_customer else []})
    return RowSet("identify", rows, {"name": names}, only_names)


def split_sets(folder: Path, split: str) -> dict[str, RowSet]:
    orders = read(folder / "real-speech" / "barista" / f"{split}.jsonl")
    barista = [row | {"commands": commands_of(row)} for row in orders]
    clinc, strange, banking = (
        read(folder / "few-shot" / f"{name}{split}.jsonl.gz")
        for name in ("clinc150/", "clinc150/out-of-scope-", "banking77/")
    )
    return {
        "barista, n-best": RowSet("barista", barista),
        "barista, best guess": RowSet("barista", [row | {"nbest": []} for row in barista]),
        "slurp": by_intent("slurp", read(folder / "real-speech" / "slurp" / f"{split}.jsonl.gz")),
        "german": by_intent("german", german(folder, f"{split}-whisper-base")),
        "clinc150": by_intent("clinc150", clinc + strange),
        "clinc150, half": by_intent("clinc150-half", clinc, {row["label"] for row in half_of_clinc(folder)}),
        "banking77": by_intent("banking77", banking),
        "identify, strangers": _strangers(folder, split),
    }
