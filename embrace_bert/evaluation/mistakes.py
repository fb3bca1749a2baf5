"""Every failing row, as data that can be corrected and trained on."""

from collections.abc import Iterator, Sequence
from typing import cast

from embrace_bert.metrics.scoring import Tally
from embrace_bert.understanding.prediction import Prediction
from embrace_core.rows import Row

_LEFT_OUT = ("text", "truncated", "context")


def failing_rows(rows: Sequence[Row], predictions: Sequence[Prediction]) -> Iterator[Row]:
    """Each as it was given, with the model's answer in columns whose names start with "predicted_"."""
    for row, prediction, failed in zip(rows, predictions, Tally.of(rows, predictions).faulty, strict=True):
        if failed:
            answer = {f"predicted_{name}": value for name, value in prediction.items() if name not in _LEFT_OUT}
            yield cast(Row, {**row, **answer})
