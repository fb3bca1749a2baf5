"""Which checks declined, and whether that saved a wrong action or cost a right one."""

from collections.abc import Sequence

from embrace_bert.evaluation.results import Declines
from embrace_bert.metrics.commands import commands_of, outcome
from embrace_bert.understanding.prediction import Prediction, why_of
from embrace_core.rows import Row


def declines_by_check(rows: Sequence[Row], predictions: Sequence[Prediction]) -> list[Declines]:
    """The commonest first. Rows that do not say what should happen are left out."""
    found: dict[str, Declines] = {}
    for row, prediction in zip(rows, predictions, strict=True):
        why, wanted = why_of(prediction), commands_of(row)
        if why is None or wanted is None:
            continue
        name = why["check"]
        counts = found.setdefault(name, Declines(check=name, not_requests=0, wrong_guesses=0, right_guesses=0))
        guess = prediction.copy()
        del guess["commands"]
        if not wanted:
            counts["not_requests"] += 1
        elif outcome(row, guess) == "right":
            counts["right_guesses"] += 1
        else:
            counts["wrong_guesses"] += 1
    return sorted(found.values(), key=lambda counts: (-total(counts), counts["check"]))


def total(counts: Declines) -> int:
    return counts["not_requests"] + counts["wrong_guesses"] + counts["right_guesses"]
