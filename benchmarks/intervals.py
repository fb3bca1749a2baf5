"""Bootstrap intervals over sentences. One sentence may have several recordings, which are drawn together."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from embrace_bert.metrics.scoring import Tally, bootstrap_weights, interval
from embrace_bert.understanding.prediction import Prediction
from embrace_core.rows import Row


def weights(rows: Sequence[Row]) -> Iterator[np.ndarray]:
    """The same for every model, so that differences are paired."""
    ids, groups = np.unique([str(row.get("id", at)) for at, row in enumerate(rows)], return_inverse=True)
    return (drawn[groups] for drawn in bootstrap_weights(len(ids)))


def share(rows: Sequence[Row], hits: Sequence[float], out_of: Sequence[float] | None = None) -> list[float]:
    """The value, and the two ends of its interval."""
    top, bottom = np.array(hits, float), np.ones(len(rows)) if out_of is None else np.array(out_of, float)
    return [top.sum() / bottom.sum(), *interval(np.array([each @ top / (each @ bottom) for each in weights(rows)]))]


def resampled(
    rows: Sequence[Row], predictions: Sequence[Prediction], samples: int | None = None
) -> dict[str, np.ndarray]:
    """For accuracy and slot F1: the value, and then its value on each sample, or on the first `samples`."""
    tally = Tally.of(rows, predictions)
    found = [tally.metrics(), *map(tally.metrics, islice(weights(rows), samples))]
    return {name: np.array([each[name] for each in found]) for name in ("accuracy", "slot_f1") if name in found[0]}


def summary(samples: np.ndarray) -> list[float]:
    return [samples[0], *interval(samples[1:])]
