"""The metrics, as plain functions of gold rows and predictions. All are fractions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from perturbation_aug.utterance import Row, Slot

METRICS = {
    "accuracy": "Accuracy",
    "macro_f1": "Macro F1",
    "slot_f1": "Slot F1",
    "utterance_accuracy": "Whole utterance",
}
RESAMPLES = 1000


def shown_metrics(results: Iterable[Mapping[str, Any]]) -> dict[str, str]:
    """The titles of the metrics in `results`. With no slots, whole-utterance accuracy would repeat the accuracy."""
    present = {name for result in results for name in result}
    if "accuracy" in present and "slot_f1" not in present:
        present.discard("utterance_accuracy")
    return {name: title for name, title in METRICS.items() if name in present}


def spans(row: Row) -> set[Slot]:
    """A row's slots, without any spaces at their edges."""
    found = set()
    for slot in row.get("slots") or ():
        value = row["text"][slot["start"] : slot["end"]]
        start = slot["start"] + len(value) - len(value.lstrip())
        found.add(Slot(slot["name"], start, start + len(value.strip())))
    return found


def f1(matched: float, gold: float, predicted: float) -> float:
    return 2 * matched / (gold + predicted) if gold + predicted else 0.0


def recovery_rate(method_noisy: float, baseline_noisy: float, baseline_clean: float) -> float | None:
    """The share of the baseline's loss under noise that a method wins back; None where it lost nothing."""
    lost = baseline_clean - baseline_noisy
    return (method_noisy - baseline_noisy) / lost if lost > 1e-12 else None


@dataclass(frozen=True)
class Tally:
    """What each row adds to each metric, so that a bootstrap is only another weighting of the rows.

    A part counts where the row is annotated for it and the model predicts it at all. A label that the
    model does not know is an error like any other.
    """

    gold: np.ndarray
    guessed: np.ndarray
    slot_counts: np.ndarray
    scored: np.ndarray
    right: np.ndarray

    @classmethod
    def of(cls, rows: Sequence[Row], predictions: Sequence[Row]) -> "Tally":
        with_labels, with_slots = (any(part in prediction for prediction in predictions) for part in ("label", "slots"))
        numbers: dict[str | None, int] = {None: 0}
        table = []
        for row, prediction in zip(rows, predictions, strict=True):
            labels = (row["label"], prediction.get("label")) if with_labels and "label" in row else (None, None)
            gold, guessed = (numbers.setdefault(label, len(numbers)) for label in labels)
            annotated = with_slots and row.get("slots") is not None
            wanted, found = (spans(row), spans(prediction)) if annotated else (set(), set())
            table.append(
                (
                    gold,
                    guessed,
                    len(wanted & found),
                    len(wanted),
                    len(found),
                    gold > 0 or annotated,
                    gold == guessed and wanted == found,
                )
            )
        columns = np.array(table, dtype=np.int64).reshape(-1, 7)
        return cls(columns[:, 0], columns[:, 1], columns[:, 2:5].astype(float), columns[:, 5] > 0, columns[:, 6] > 0)

    def metrics(self, weights: np.ndarray | None = None) -> dict[str, float]:
        weights = np.ones(len(self.gold)) if weights is None else weights
        result = {}
        if self.gold.any():
            size = max(self.gold.max(), self.guessed.max()) + 1
            hits, gold, guessed = (
                np.bincount(labels, weight, size)[1:]
                for labels, weight in (
                    (self.gold, weights * (self.gold == self.guessed)),
                    (self.gold, weights),
                    (self.guessed, weights),
                )
            )
            present = gold + guessed > 0
            result["accuracy"] = float(hits.sum() / max(gold.sum(), 1))
            result["macro_f1"] = float((2 * hits[present] / (gold + guessed)[present]).sum() / max(present.sum(), 1))
        if self.slot_counts.any():
            result["slot_f1"] = float(f1(*(weights @ self.slot_counts)))
        if self.scored.any():
            result["utterance_accuracy"] = float(weights @ (self.right & self.scored) / max(weights @ self.scored, 1))
        return result

    def resampled(self) -> dict[str, np.ndarray]:
        """Each metric on bootstrap samples. Tallies of one length get the same samples, so differences are paired."""
        samples = [self.metrics(weights) for weights in bootstrap_weights(len(self.gold))]
        found = {name: np.array([sample[name] for sample in samples]) for name in samples[0]}
        if "macro_f1" in found:  # samples lose rare labels, which would put the interval below the score
            found["macro_f1"] = (found["macro_f1"] - found["macro_f1"].mean() + self.metrics()["macro_f1"]).clip(0, 1)
        return found


def bootstrap_weights(rows: int) -> Iterator[np.ndarray]:
    rng = np.random.default_rng(0)
    return (np.bincount(rng.integers(rows, size=rows), minlength=rows).astype(float) for _ in range(RESAMPLES))


def interval(samples: np.ndarray) -> list[float]:
    """The central 95%."""
    return np.percentile(samples, [2.5, 97.5]).tolist()


def calibration_error(rows: Sequence[Row], predictions: Sequence[Row]) -> float | None:
    """The mean gap between the label's score and how often it is right, over ten bins of score (ECE)."""
    pairs = [
        (prediction["score"], prediction["label"] == row["label"])
        for row, prediction in zip(rows, predictions, strict=True)
        if "label" in row and "label" in prediction and "score" in prediction
    ]
    if not pairs:
        return None
    scores, right = np.array(pairs, float).T
    return float(np.abs(np.bincount((scores * 10).astype(int).clip(0, 9), scores - right)).sum() / len(pairs))


def score(rows: Sequence[Row], predictions: Sequence[Row]) -> dict[str, float]:
    return Tally.of(rows, predictions).metrics()
