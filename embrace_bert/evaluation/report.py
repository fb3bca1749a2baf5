"""Score a model under every condition.

The result is plain data, from which the table, the JSON and the page all come.
"""

import logging
import os
import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from dataset_scripts.sources import Data, Source
from embrace_bert.evaluation.conditions import Condition, conditions
from embrace_bert.evaluation.explaining import explain
from embrace_bert.evaluation.metrics import Tally, bootstrap_weights, calibration_error, interval, recovery_rate
from embrace_bert.evaluation.verdict import summarise
from embrace_bert.progress import progress
from embrace_bert.serving.foreign import CallablePredictor, LinearBaseline, import_callable
from embrace_bert.serving.loading import load
from embrace_bert.serving.predictor import Predictor
from perturbation_aug.channel.fitting import word_errors
from perturbation_aug.errors import UserError, quoted
from perturbation_aug.utterance import Row

Model = str | Path | Predictor | Callable[[str], Any]

logger = logging.getLogger(__name__)


class _Scored:
    """A model with a name, which is asked about each input only once."""

    def __init__(self, model: Model, train: Data | None = None) -> None:
        self.predictor: Predictor
        if isinstance(model, str | Path):
            self.name = Path(model).resolve().name if os.path.exists(model) else str(model)
            if model == "linear" and (train is not None or not os.path.exists(model)):
                if train is None:
                    raise UserError("the linear baseline is fitted on the spot.\n  Give its rows with --train DATA.")
                self.predictor = LinearBaseline(list(Source.of(train)))
            elif not os.path.exists(model) and re.fullmatch(r".+:\w+", self.name):
                self.predictor = CallablePredictor(import_callable(self.name), self.name)
            else:
                self.predictor = load(model)
        else:
            self.name = getattr(model, "__name__", "the model")
            self.predictor = model if isinstance(model, Predictor) else CallablePredictor(model, self.name)
        self._answers: dict[tuple[str, ...], Row] = {}

    def __call__(self, rows: Sequence[Row]) -> list[Row]:
        keys = [(row["text"], *row.get("nbest", ())) for row in rows]
        new = [key for key in dict.fromkeys(keys) if key not in self._answers]
        inputs = ({"text": text, "nbest": nbest} for text, *nbest in new)
        self._answers.update(zip(new, progress("Predicting", self.predictor.stream(inputs), len(new)), strict=True))
        return [self._answers[key] for key in keys]

    def trained_on(self, preset: str | None, has_slots: bool) -> bool:
        seen = set((self.predictor.trained_with or "").replace("voice-en", "voice").split("+"))
        if "voice" in seen:
            seen |= {"voice-en", "spoken", "fillers", "word-del", "mishear"}
        if "voice" in seen or any(name.endswith(".json") for name in seen):  # training adds variety to these
            seen |= {"spoken", "typing", *(("irrelevant", "word-del", "swap-values") if has_slots else ())}
        return preset is not None and not seen.isdisjoint(preset.split("+"))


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
) -> dict[str, Any]:
    """Score `model` on `data` as given, under simulated `noise`, and on further files of real `transcripts`.

    A model is a folder, a Hub id, what `load` gave, or a callable from a text to a prediction. `baseline="linear"`
    fits an SVM on `train`. The result is what `evaluate --json` prints, and `html` is where to write the page.
    """
    if train is not None and "linear" not in (model, baseline):
        raise UserError("--train is for the linear baseline.\n  Add --baseline linear, or leave it out.")
    source = Source.of(data, "test")
    rows = list(source)
    files: dict[str, list[Row]] = {}
    for other in (Source.of(other, "test") for other in transcripts):
        files[_unused(Path(other.name).name.partition(".")[0], files)] = list(other)
    scored, rival = _Scored(model, train), None if baseline is None else _Scored(baseline, train)
    results: dict[str, Any] = {}
    for condition in conditions(rows, [noise] if isinstance(noise, str) else noise, files, seed):
        results[_unused(condition.name, results)] = _score(condition, scored, rival)
    every = [row for group in (rows, *files.values()) for row in group]
    report = {
        "model": scored.name,
        "baseline": rival and rival.name,
        "data": Path(source.name).name,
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
    report = summarise(report) | report
    if html is not None:
        from embrace_bert.evaluation.page import write_page

        write_page(report, Path(html))
    return report


def _unused(name: str, taken: dict[str, Any]) -> str:
    return next(
        new for number in range(1, len(taken) + 2) if (new := name if number == 1 else f"{name}-{number}") not in taken
    )


def _unknown(kind: str, counts: Counter[str], known: Sequence[str] | None) -> dict[str, int]:
    missing = {name: count for name, count in counts.most_common() if known and name not in known}
    if missing:
        logger.warning("the model does not know the %s %s; they count as errors.", kind, quoted(missing))
    return missing


def _score(condition: Condition, model: _Scored, rival: _Scored | None) -> dict[str, Any]:
    rows, clean = condition.rows, condition.clean
    predictions = model(rows)
    tally = Tally.of(rows, predictions)
    metrics, samples = tally.metrics(), tally.resampled()
    if not metrics:
        raise UserError(
            f'the rows of "{condition.name}" have no labels or slots that {model.name} predicts.\n'
            "  If a column holds the intent, name it with --label-column."
        )
    result: dict[str, Any] = {
        "noise": condition.noise,
        "seen_in_training": model.trained_on(condition.preset, "slot_f1" in metrics),
        "rows": len(rows),
        "word_error_rate": None,
        **metrics,
        "calibration_error": calibration_error(rows, predictions),
        "intervals": {name: interval(values) for name, values in samples.items()},
    }
    if clean is not None:
        errors = np.array(
            [word_errors(meant["text"], row["text"]) for meant, row in zip(clean, rows, strict=True)], float
        )
        rates = [
            edits / max(words, 1)
            for edits, words in (errors.sum(0), *(weights @ errors for weights in bootstrap_weights(len(rows))))
        ]
        result["word_error_rate"], result["intervals"]["word_error_rate"] = (
            float(rates[0]),
            interval(np.array(rates[1:])),
        )
        result["on_clean"] = Tally.of(clean, model(clean)).metrics()
    if rival is not None:
        result["baseline"] = _compare(condition, metrics, samples, rival)
    noisy = clean is not None and condition.noise != "none"
    return result | {"explanation": explain(rows, predictions, (clean, model(clean)) if clean and noisy else None)}


def _compare(
    condition: Condition, metrics: dict[str, float], samples: dict[str, np.ndarray], rival: _Scored
) -> dict[str, Any]:
    tally = Tally.of(condition.rows, rival(condition.rows))
    theirs, their_samples = tally.metrics(), tally.resampled()
    shared = [name for name in metrics if name in theirs]
    if set(theirs) != set(metrics) and "utterance_accuracy" in shared:
        shared.remove("utterance_accuracy")  # a whole utterance means more for one than for the other
    if not shared:
        raise UserError(
            f"the baseline {rival.name} and the model predict different things, so they cannot be compared."
        )
    clean = Tally.of(condition.clean, rival(condition.clean)).metrics() if condition.clean else {}
    return {name: theirs[name] for name in shared} | {
        "difference": {name: metrics[name] - theirs[name] for name in shared},
        "difference_intervals": {name: interval(samples[name] - their_samples[name]) for name in shared},
        "recovery_rate": {
            name: recovery_rate(metrics[name], theirs[name], clean[name]) if name in clean else None for name in shared
        },
    }
