"""The metrics, as plain functions of gold rows and predictions. All are fractions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from embrace_bert.metrics.commands import outcome, states_commands
from embrace_bert.understanding.prediction import Prediction
from embrace_core.bio import from_tags
from embrace_core.rows import Json, Row, is_fixed, placed
from embrace_core.utterance import Slot

RESAMPLES = 1000


def spans(row: Row | Prediction) -> set[Slot]:
    """A row's slots, without any spaces at their edges."""
    found = set()
    for slot in row.get("slots") or ():
        if "start" not in slot or is_fixed(slot):
            continue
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

    gold: np.ndarray  # the number of each row's label, and 0 for none
    guessed: np.ndarray
    slot_counts: np.ndarray  # for each row: matched, gold and predicted slots
    scored: np.ndarray
    right: np.ndarray
    with_commands: np.ndarray  # none, unless some row has `resolved` or `commands`
    right_commands: np.ndarray
    mishandled: np.ndarray  # declined, or given other commands

    @property
    def failed(self) -> np.ndarray:
        """By its commands where a row is scored for them, and else by its label and slots."""
        return np.where(self.with_commands, ~self.right_commands, self.scored & ~self.right)

    @property
    def faulty(self) -> np.ndarray:
        """Also a row whose best guess is right, if it is mishandled."""
        return self.failed | self.mishandled

    @classmethod
    def of(cls, rows: Sequence[Row], predictions: Sequence[Prediction]) -> "Tally":
        with_labels, with_slots = (any(part in prediction for prediction in predictions) for part in ("label", "slots"))
        numbers: dict[str | None, int] = {None: 0}
        gold, guessed = np.zeros((2, len(rows)), np.int64)
        scored, right = np.zeros((2, len(rows)), bool)
        slot_counts = np.zeros((len(rows), 3))
        for at, (row, prediction) in enumerate(zip(rows, predictions, strict=True)):
            right[at] = True
            if with_labels and "label" in row:
                gold[at] = numbers.setdefault(row["label"], len(numbers))
                guessed[at] = numbers.setdefault(prediction.get("label"), len(numbers))
                scored[at], right[at] = True, gold[at] == guessed[at]
            if with_slots and placed(row):
                wanted, found = spans(row), spans(prediction)
                slot_counts[at] = len(wanted & found), len(wanted), len(found)
                scored[at], right[at] = True, right[at] and wanted == found
        outcomes = list(map(outcome, rows, predictions))
        has_outcome = np.array([found is not None for found in outcomes], bool)
        handled = np.array([found == "right" for found in outcomes], bool)
        with_commands = has_outcome & states_commands(rows)
        return cls(
            gold, guessed, slot_counts, scored, right, with_commands, with_commands & handled, has_outcome & ~handled
        )

    def metrics(self, weights: np.ndarray | None = None) -> dict[str, float]:
        weights = np.ones(len(self.gold)) if weights is None else weights
        result = {}
        if self.with_commands.any():
            result["command_accuracy"] = float(weights @ self.right_commands / max(weights @ self.with_commands, 1))
        if self.gold.any():
            size = max(self.gold.max(), self.guessed.max()) + 1
            hits = np.bincount(self.gold, weights * (self.gold == self.guessed), size)[1:]
            gold = np.bincount(self.gold, weights, size)[1:]
            guessed = np.bincount(self.guessed, weights, size)[1:]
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


def calibration_error(rows: Sequence[Row], predictions: Sequence[Prediction]) -> float | None:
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


def recall(rows: Sequence[Row], predictions: Sequence[Prediction]) -> dict[str, float]:
    """For each intent, the share of its rows that get it."""
    found = defaultdict(list)
    for row, prediction in zip(rows, predictions, strict=True):
        if "label" in row and "label" in prediction:
            found[row["label"]].append(row["label"] == prediction["label"])
    return {label: sum(right) / len(right) for label, right in sorted(found.items())}


def score(rows: Sequence[Row], predictions: Sequence[Prediction]) -> dict[str, float]:
    return Tally.of(rows, predictions).metrics()


def tagged(tags: Sequence[str], label: str | None = None) -> Json:
    """A row or a prediction of which only the tags, and perhaps the label, are known."""
    utterance = from_tags(["x"] * len(tags), tags)
    return {"text": utterance.text, "slots": utterance.spans} | ({} if label is None else {"label": label})
