"""Paired differences between two ways to train, from runs that are recorded one at a time.

A run stores each score with its values on some bootstrap samples of the test sentences, which are the same for every
run. An interval covers both the choice of sentences and the seeds, where there are several.
"""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.stats import t as student

from benchmarks.intervals import resampled, weights
from benchmarks.store import MISSING, Result, Store
from embrace_bert.metrics.commands import outcome
from embrace_bert.understanding.prediction import Prediction
from embrace_core.rows import Row

SAMPLES = 100


def share_of(rows: Sequence[Row], hits: Sequence[bool]) -> list[float]:
    """Of the rows as they are, and then as each sample draws them."""
    return [float(np.average(hits, weights=each)) for each in (None, *islice(weights(rows), SAMPLES))]


def labels_and_slots(rows: Sequence[Row], predictions: Sequence[Prediction]) -> Result:
    return {name: values.tolist() for name, values in resampled(rows, predictions, SAMPLES).items()}


def commands(rows: Sequence[Row], predictions: Sequence[Prediction]) -> Result:
    outcomes = list(map(outcome, rows, predictions))
    return {name: share_of(rows, [each == name for each in outcomes]) for name in ("right", "wrong")}


class Scores(NamedTuple):
    """For each seed, a score and its samples, in points."""

    by_seed: dict[str, np.ndarray]

    @classmethod
    def of(cls, store: str, method: str, tests: str | Sequence[str], metric: str) -> "Scores":
        """The runs are named METHOD/SEED. Several tests give their mean."""
        names = [tests] if isinstance(tests, str) else tests
        runs = {run["run"].rpartition("/")[2]: run["tests"] for run in Store(store).matching(f"{method}/*")}
        return cls(
            {
                seed: 100 * np.mean([found[name][metric] for name in names], 0)
                for seed, found in runs.items()
                if all(metric in found.get(name, ()) for name in names)
            }
        )

    def __str__(self) -> str:
        return f"{np.mean([each[0] for each in self.by_seed.values()]):.1f}" if self.by_seed else MISSING

    def gain_over(self, other: "Scores") -> str:
        """On the seeds that both have, with its 95% interval."""
        gains = np.array([each - other.by_seed[seed] for seed, each in self.by_seed.items() if seed in other.by_seed])
        if not len(gains):
            return MISSING
        gain, margin = gains[:, 0].mean(), margin_of(gains)
        return f"{gain:+.1f} ({gain - margin:+.1f} to {gain + margin:+.1f})"


def margin_of(gains: np.ndarray) -> float:
    """`gains` is [seeds, 1 + samples]. The two variances add up, with Welch and Satterthwaite's degrees of freedom."""
    seeds, samples = len(gains), gains.shape[1] - 1
    of_sentences = gains[:, 1:].mean(0).var(ddof=1)
    of_seeds = gains[:, 0].var(ddof=1) / seeds if seeds > 1 else 0.0
    if not (variance := of_sentences + of_seeds):
        return 0.0
    freedom = variance**2 / (of_sentences**2 / (samples - 1) + of_seeds**2 / max(seeds - 1, 1))
    return float(student.ppf(0.975, freedom) * variance**0.5)
