"""Score a model under every condition.

The result is plain data, from which the table, the JSON and the page all come.
"""

import logging
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import cast

import numpy as np

from dataset_scripts.outputs import check_file
from dataset_scripts.sources import Data, Source
from dataset_scripts.values import GivenValues, read_values
from embrace_bert.evaluation.candidate import Candidate, Model
from embrace_bert.evaluation.conditions import Condition, conditions
from embrace_bert.evaluation.explaining import explain
from embrace_bert.evaluation.results import (
    Comparison,
    Figures,
    Report,
    Result,
)
from embrace_bert.evaluation.verdict import summarise
from embrace_bert.inference.checkpoint_predictor import CheckpointPredictor
from embrace_bert.inference.predictor import Now
from embrace_bert.metrics.scoring import Tally, bootstrap_weights, calibration_error, interval, recovery_rate
from perturbation_aug.alignment import word_errors
from perturbation_aug.errors import UserError, quoted
from perturbation_aug.languages import Language, detect_language
from perturbation_aug.noise.presets import POOL_SIZE
from perturbation_aug.rows import Row

logger = logging.getLogger(__name__)


def evaluate(
    model: Model,
    data: Data,
    *,
    baseline: Model | None = None,
    train: Data | None = None,
    noise: Sequence[str] | None = None,
    transcripts: Sequence[Data] = (),
    html: str | Path | None = None,
    seed: int = 0,
    values: GivenValues | None = None,
    now: Now | None = None,
) -> Report:
    """Score `model` on `data` as given, under simulated `noise`, and on further files of real `transcripts`.

    A model is a folder, a Hub id, what `load` gave, or a callable from a text to a prediction. `baseline="linear"`
    fits an SVM on `train`. The result is what `evaluate --json` prints, and `html` is where to write the page.
    """
    if train is not None and "linear" not in (model, baseline):
        raise UserError("--train is for the linear baseline.\n  Add --baseline linear, or leave it out.")
    if html is not None:
        check_file(Path(html))
    source = Source.of(data, "test")
    given = None if values is None else read_values(values)
    rows = list(map(_with_label, source))
    files: dict[str, list[Row]] = {}
    for further in (Source.of(name, "test") for name in transcripts):
        files[_unused(Path(further.name).name.partition(".")[0], files)] = list(map(_with_label, further))
    scored, other = Candidate(model, train), None if baseline is None else Candidate(baseline, train)
    scored.predictor = scored.predictor.adjusted(given, now)
    if other is not None and isinstance(other.predictor, CheckpointPredictor):
        other.predictor = other.predictor.adjusted(given, now)
    language = scored.predictor.language or detect_language(row["text"] for row in rows[:POOL_SIZE])
    results: dict[str, Result] = {}
    for condition in conditions(rows, [noise] if isinstance(noise, str) else noise, files, seed, language):
        results[_unused(condition.name, results)] = _score(condition, scored, other, language)
    every = [row for group in (rows, *files.values()) for row in group]
    verdict, metric, focus = summarise(results, other.name if other else None)
    report: Report = {
        "verdict": verdict,
        "metric": metric,
        "focus": focus,
        "model": scored.name,
        "baseline": other.name if other else None,
        "data": Path(source.name).name,
        "language": language.code,
        "unknown_labels": _unknown(
            "labels", Counter(row["label"] for row in every if "label" in row), scored.predictor.labels
        ),
        "unknown_slots": _unknown(
            "slots",
            Counter(slot["name"] for row in every for slot in row.get("slots", ())),
            scored.predictor.slot_names,
        ),
        "conditions": results,
    }
    if html is not None:
        from embrace_bert.evaluation.page import write_page

        write_page(report, Path(html))
    return report


def _with_label(row: Row) -> Row:
    """A row with one command has that command's intent."""
    commands = row.get("commands") or []
    if "label" not in row and len(commands) == 1 and commands[0]["label"] is not None:
        return row | {"label": commands[0]["label"]}
    return row


def _unused(name: str, taken: Collection[str]) -> str:
    return next(
        new for number in range(1, len(taken) + 2) if (new := name if number == 1 else f"{name}-{number}") not in taken
    )


def _unknown(kind: str, counts: Counter[str], known: Sequence[str] | None) -> dict[str, int]:
    missing = {name: count for name, count in counts.most_common() if known and name not in known}
    if missing:
        logger.warning("the model does not know the %s %s; they count as errors.", kind, quoted(missing))
    return missing


def _score(condition: Condition, model: Candidate, other: Candidate | None, language: Language) -> Result:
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
        "word_error_rate": None,
        **cast(Figures, metrics),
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
    counts = [word_errors(meant["text"], row["text"], language) for meant, row in zip(clean, rows, strict=True)]
    edits, words = np.array(counts, float).T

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
    tally = Tally.of(condition.rows, other(condition.rows))
    theirs, their_samples = tally.metrics(), tally.resampled()
    shared = [name for name in metrics if name in theirs]
    if set(theirs) != set(metrics) or other.predictor.slot_names == [] != slot_names:
        # A whole utterance or command means more for the one that finds slots.
        shared = [name for name in shared if name not in ("utterance_accuracy", "command_accuracy")]
    if not shared:
        raise UserError(
            f"the baseline {other.name} and the model predict different things, so they cannot be compared."
        )
    clean = Tally.of(condition.clean, other(condition.clean)).metrics() if condition.clean else {}
    return {
        **cast(Figures, {name: theirs[name] for name in shared}),
        "difference": {name: metrics[name] - theirs[name] for name in shared},
        "difference_intervals": {name: interval(samples[name] - their_samples[name]) for name in shared},
        "recovery_rate": {
            name: recovery_rate(metrics[name], theirs[name], clean[name]) if name in clean else None for name in shared
        },
    }
