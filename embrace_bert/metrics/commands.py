"""Whether a prediction leads to the right action."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean
from typing import Literal, TypedDict

from embrace_bert.understanding.prediction import Prediction
from embrace_core.languages.punctuation import without_punctuation
from embrace_core.rows import Command, Row, Span

Outcome = Literal["right", "wrong", "declined"]

SCORE_EDGES = (0.1, 0.3, 0.5, 0.7, 0.9, 1.0)


def states_commands(rows: Sequence[Row]) -> bool:
    return any("commands" in row or any("resolved" in slot for slot in row.get("slots") or ()) for row in rows)


def commands_of(item: Row | Prediction) -> list[Command] | None:
    """Its own `commands`, or else its label and slots as one. None where it has none of these."""
    if "commands" in item:
        return item["commands"]
    if item.get("label") is None and item.get("slots") is None:
        return [] if "label" in item else None
    slots = [slot.copy() for slot in item.get("slots") or ()]
    for slot in slots:
        if "start" in slot:
            slot.setdefault("value", item["text"][slot["start"] : slot["end"]])
    return [{"label": item.get("label"), "slots": slots}]


def _same_words(left: object, right: object) -> bool:
    return without_punctuation(str(left).casefold()) == without_punctuation(str(right).casefold())


def same_slot(wanted: Span, found: Span) -> bool:
    """By `resolved` where both have it. Otherwise words are compared, without case and punctuation."""
    if wanted["name"] != found["name"]:
        return False
    if "resolved" in wanted and "resolved" in found:
        return wanted["resolved"] == found["resolved"] or str(wanted["resolved"]) == found["resolved"]
    expected = [wanted.get("resolved"), wanted.get("value")]
    given = [found.get("resolved"), found.get("value")]
    return any(_same_words(left, right) for left in expected for right in given if None not in (left, right))


def _same_command(wanted: Command, found: Command, with_slots: bool) -> bool:
    if None not in (wanted["label"], found["label"]) and wanted["label"] != found["label"]:
        return False
    if not with_slots:
        return True
    left = list(found["slots"])
    for slot in wanted["slots"]:
        match = next((other for other in left if same_slot(slot, other)), None)
        if match is None:
            return False
        left.remove(match)
    return not left


def outcome(row: Row, prediction: Prediction) -> Outcome | None:
    """Right means every command, with its intent and all its values, and nothing more: so also none for none.

    The order of the commands does not count. None where the row does not say what should happen.
    """
    wanted, left = commands_of(row), list(commands_of(prediction) or ())
    if wanted is None:
        return None
    if wanted and not left:
        return "declined"
    with_slots = "commands" in row or (row.get("slots") is not None and "slots" in prediction)
    for command in wanted:
        match = next((other for other in left if _same_command(command, other, with_slots)), None)
        if match is None:
            return "wrong"
        left.remove(match)
    return "wrong" if left else "right"


class Actions(TypedDict):
    """Right actions and declines are shares of the rows that ask for something. Wrong actions are a share of all."""

    right_actions: float
    wrong_actions: float
    declines: float


class Counts(TypedDict):
    """Of the `requests`, how many are `right`, `declined` and `wrong`; and of the `others`, how many are `acted_on`."""

    requests: int
    right: int
    declined: int
    wrong: int
    others: int
    acted_on: int


def counts(rows: Sequence[Row], predictions: Sequence[Prediction]) -> Counts:
    pairs = zip(rows, predictions, strict=True)
    found = Counter((bool(commands_of(row)), outcome(row, prediction)) for row, prediction in pairs)
    return {
        "requests": found[True, "right"] + found[True, "declined"] + found[True, "wrong"],
        "right": found[True, "right"],
        "declined": found[True, "declined"],
        "wrong": found[True, "wrong"],
        "others": found[False, "right"] + found[False, "wrong"],
        "acted_on": found[False, "wrong"],
    }


def actions(rows: Sequence[Row], predictions: Sequence[Prediction]) -> Actions:
    found = counts(rows, predictions)
    return {
        "right_actions": found["right"] / max(found["requests"], 1),
        "wrong_actions": (found["wrong"] + found["acted_on"]) / max(found["requests"] + found["others"], 1),
        "declines": found["declined"] / max(found["requests"], 1),
    }


class ScoreBin(TypedDict):
    """The rows whose commands score above `low` and up to `high`, their mean score, and the share that is right."""

    low: float
    high: float
    rows: int
    score: float
    right: float


def calibration(rows: Sequence[Row], predictions: Sequence[Prediction]) -> list[ScoreBin]:
    """Of several commands, the lowest score counts. A bin with no rows is left out."""
    scored = [
        (min(scores), found == "right")
        for row, prediction in zip(rows, predictions, strict=True)
        if (scores := [command["score"] for command in prediction.get("commands", ()) if "score" in command])
        if (found := outcome(row, prediction))
    ]
    bins = []
    for low, high in pairwise(SCORE_EDGES):
        if inside := [(score, is_right) for score, is_right in scored if low < score <= high]:
            score, right = map(fmean, zip(*inside, strict=True))
            bins.append(ScoreBin(low=low, high=high, rows=len(inside), score=score, right=right))
    return bins
