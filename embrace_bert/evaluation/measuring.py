"""One model's figures under one condition, beside a baseline's."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from embrace_bert.evaluation.candidate import Candidate
from embrace_bert.evaluation.conditions import Condition
from embrace_bert.evaluation.declines import declines_by_check
from embrace_bert.evaluation.explaining import explain
from embrace_bert.evaluation.results import (
    Comparison,
    Figures,
    Result,
)
from embrace_bert.metrics.commands import actions, counts
from embrace_bert.metrics.scoring import Tally, bootstrap_weights, calibration_error, interval, recall, recovery_rate
from embrace_core.alignment import word_errors
from embrace_core.errors import UserError
from embrace_core.languages import Language
from embrace_core.rows import Row


def measure(condition: Condition, model: Candidate, other: Candidate | None, language: Language) -> Result:
    rows, clean = condition.rows, condition.clean
    predictions = model(rows)
    tally = Tally.of(rows, predictions)
    metrics, samples = tally.metrics(), tally.resampled()
    if not metrics:
        raise UserError(
            f'the rows of "{condition.name}" have no labels or slots that {model.name} predicts.\n'
            "  If a column holds the intent, name it with --label-column."
        )
    result: Result = {
        "noise": condition.noise,
        "seen_in_training": model.trained_on(condition.preset, "slot_f1" in metrics),
        "rows": len(rows),
        "counts": counts(rows, predictions),
        "word_error_rate": None,
        **cast(Figures, metrics),
        **actions(rows, predictions),
        "recall": recall(rows, predictions),
        "declines_by_check": declines_by_check(rows, predictions),
        "calibration_error": calibration_error(rows, predictions),
        "intervals": {name: interval(values) for name, values in samples.items()},
    }
    if clean is not None:
        result["word_error_rate"], result["intervals"]["word_error_rate"] = _word_error_rate(clean, rows, language)
        result["on_clean"] = Tally.of(clean, model(clean)).metrics()
    if other is not None:
        result["baseline"] = _compare(condition, metrics, samples, other, model.predictor.slot_names)
    noisy = clean is not None and condition.noise != "none"
    return result | {
        "explanation": explain(rows, predictions, (clean, model(clean)) if clean and noisy else None, language)
    }


def _word_error_rate(clean: list[Row], rows: list[Row], language: Language) -> tuple[float, list[float]]:
    """The rate, and its interval."""
    errors = [word_errors(meant["text"], row["text"], language) for meant, row in zip(clean, rows, strict=True)]
    edits, words = np.array(errors, float).T

    def rate(weights: np.ndarray) -> float:
        return float(weights @ edits / max(weights @ words, 1))

    return rate(np.ones(len(rows))), interval(np.array(list(map(rate, bootstrap_weights(len(rows))))))


def _compare(
    condition: Condition,
    metrics: dict[str, float],
    samples: dict[str, np.ndarray],
    other: Candidate,
    slot_names: Sequence[str] | None,
) -> Comparison:
    predictions = other(condition.rows)
    tally = Tally.of(condition.rows, predictions)
    theirs, their_samples = tally.metrics(), tally.resampled()
    shared = [name for name in metrics if name in theirs]
    has_another_task = set(theirs) != set(metrics) or other.predictor.slot_names == [] != slot_names
    if has_another_task:
        # A whole utterance or command means more for the one that finds slots.
        shared = [name for name in shared if name not in ("utterance_accuracy", "command_accuracy")]
    if not shared:
        raise UserError(
            f"the baseline {other.name} and the model predict different things, so they cannot be compared."
        )
    clean = Tally.of(condition.clean, other(condition.clean)).metrics() if condition.clean else {}
    comparison: Comparison = {
        **cast(Figures, {name: theirs[name] for name in shared}),
        "difference": {name: metrics[name] - theirs[name] for name in shared},
        "difference_intervals": {name: interval(samples[name] - their_samples[name]) for name in shared},
        "recovery_rate": {
            name: recovery_rate(metrics[name], theirs[name], clean[name]) if name in clean else None for name in shared
        },
    }
    if not has_another_task:
        comparison["actions"] = actions(condition.rows, predictions)
    return comparison
