"""Every failing row, as data that can be corrected and trained on."""

from collections.abc import Iterator, Sequence
from typing import cast

import numpy as np

from embrace_bert.metrics.commands import outcome
from embrace_bert.metrics.scoring import Tally
from embrace_bert.understanding.prediction import Prediction
from embrace_core.rows import Row

_LEFT_OUT = ("text", "truncated", "context")


def which_fail(rows: Sequence[Row], predictions: Sequence[Prediction]) -> np.ndarray:
    """Also a row whose best guess is right, if it is declined or gets other commands."""
    has_bad_outcome = [outcome(*pair) in ("wrong", "declined") for pair in zip(rows, predictions, strict=True)]
    return Tally.of(rows, predictions).failed | np.array(has_bad_outcome, bool)


def failing_rows(rows: Sequence[Row], predictions: Sequence[Prediction]) -> Iterator[Row]:
    """Each as it was given, with the model's answer in columns whose names start with "predicted_"."""
    for row, prediction, failed in zip(rows, predictions, which_fail(rows, predictions), strict=True):
        if failed:
            answer = {f"predicted_{name}": value for name, value in prediction.items() if name not in _LEFT_OUT}
            yield cast(Row, {**row, **answer})
