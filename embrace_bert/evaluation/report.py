"""Score a model under every condition.

The result is plain data, from which the table, the JSON and the page all come.
"""

import logging
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import cast

from dataset_scripts.clips import clip_in
from dataset_scripts.formats import output_format, write_rows
from dataset_scripts.outputs import check_file
from dataset_scripts.overwriting import refuse_overwriting
from dataset_scripts.sources import Data, Source
from dataset_scripts.values import GivenValues, read_values
from embrace_bert.evaluation.candidate import Candidate, Model
from embrace_bert.evaluation.conditions import conditions
from embrace_bert.evaluation.measuring import measure
from embrace_bert.evaluation.mistakes import failing_rows
from embrace_bert.evaluation.results import Report, Result
from embrace_bert.evaluation.verdict import summarise
from embrace_bert.inference.checkpoint_predictor import CheckpointPredictor
from embrace_bert.inference.predictor import Now
from embrace_bert.metrics.commands import actions, calibration
from embrace_bert.understanding.prediction import Prediction
from embrace_core.errors import UserError, quoted
from embrace_core.languages import detect_language
from embrace_core.rows import Row, is_fixed, with_its_label
from perturbation_aug.noise.presets import POOL_SIZE

THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)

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
    min_score: float | None = None,
    mistakes: str | Path | None = None,
    recogniser: str | Path | None = None,
) -> Report:
    """Score `model` on `data` as given, under simulated `noise`, and on further files of real `transcripts`.

    A model is a folder, a Hub id, what `load` gave, or a callable from a text to a prediction. `baseline="linear"`
    fits an SVM on `train`. `values`, `now` and `min_score` are as for `predict`. The result is what `evaluate --json`
    prints; `html` is where to write the page, and `mistakes` where to write the failing rows. A row's `audio`
    is heard if it has no text, or if a `recogniser` is named. The baseline gets the same transcripts.
    """
    if train is not None and "linear" not in (model, baseline):
        raise UserError("--train is for the linear baseline.\n  Add --baseline linear, or leave it out.")
    noises = [noise] if isinstance(noise, str) else noise
    source, further = Source.of(data, "test"), [Source.of(each, "test") for each in transcripts]
    _check_outputs(
        html, mistakes, [model, baseline, source, train and Source.of(train), values, *further, *(noises or ())]
    )
    given = None if values is None else read_values(values)
    files = {"as_given": list(source.with_audio(always=recogniser is not None))}
    for each in further:
        files[_unused(Path(each.name).name.partition(".")[0], files)] = list(
            each.with_audio(always=recogniser is not None)
        )
    if recogniser is not None and not any(clip_in(row) for rows in files.values() for row in rows):
        raise UserError(
            'no row has "audio", so there is nothing to hear.\n  Add that column, or leave out --recogniser.'
        )

    scored, other = Candidate(model, train), None if baseline is None else Candidate(baseline, train)
    predictor = scored.predictor = scored.predictor.adjusted(given, now, min_score).with_recogniser(recogniser)
    if other is not None:
        other.predictor = other.predictor.adjusted(
            given if isinstance(other.predictor, CheckpointPredictor) else None, now, min_score
        )
    files = {
        name: [_as_scored(row, predictor.out_of_scope_label) for row in scored.heard(rows)]
        for name, rows in files.items()
    }
    every = [row for rows in files.values() for row in rows]
    language = predictor.language or detect_language(row["text"] for row in every[:POOL_SIZE])
    results: dict[str, Result] = {}
    own: dict[str, list[Row]] = {}
    needed: list[list[Row]] = []
    for condition in conditions(files.pop("as_given"), noises, files, seed, language):
        name = _unused(condition.name, results)
        if condition.name == "as_given" or condition.noise == "real":
            own[name] = condition.rows
            needed += [condition.rows, condition.clean or []]
        results[name] = measure(condition, scored, other, language)
        for candidate in filter(None, (scored, other)):
            candidate.keep_only([*needed, condition.clean or []])
    verdict, metric, focus = summarise(results, other.name if other else None)
    threshold = predictor.stored_threshold if predictor.min_score is None else predictor.min_score
    at_each = _at_each_threshold(scored, own[focus], (threshold, predictor.stored_threshold))
    report: Report = {
        "verdict": verdict,
        "metric": metric,
        "focus": focus,
        "model": scored.name,
        "baseline": other.name if other else None,
        "data": Path(source.name).name,
        "language": language.code,
        "unknown_labels": _unknown(
            "labels", Counter(row["label"] for row in every if "label" in row), predictor.labels
        ),
        "unknown_slots": _unknown(
            "slots",
            Counter(slot["name"] for row in every for slot in row.get("slots", ()) if not is_fixed(slot)),
            predictor.slot_names,
        ),
        "threshold": threshold,
        "stored_threshold": predictor.stored_threshold,
        "thresholds": [{"threshold": each, **actions(own[focus], found)} for each, found in at_each.items()],
        "calibration": calibration(own[focus], at_each[THRESHOLDS[0]]) if at_each else [],
        "conditions": results,
    }
    if html is not None:
        from embrace_bert.evaluation.page import write_page

        write_page(report, Path(html))
    if mistakes is not None:
        failing = (row for rows in own.values() for row in failing_rows(scored.in_turn(rows), scored(rows)))
        write_rows(failing, Path(mistakes))
    return report


def _check_outputs(html: str | Path | None, mistakes: str | Path | None, inputs: list[object]) -> None:
    if html is not None:
        check_file(Path(html))
    if mistakes is not None and not output_format(Path(mistakes)).has_columns:
        raise UserError(f"the format of {mistakes} cannot hold the model's answers.\n  Write .jsonl, .json or .csv.")
    refuse_overwriting(inputs, [html, mistakes])


def _as_scored(row: Row, out_of_scope_label: str | None) -> Row:
    if out_of_scope_label is None or row.get("label") != out_of_scope_label:
        return with_its_label(row)
    return cast(Row, {name: value for name, value in row.items() if name not in ("label", "slots")} | {"commands": []})


def _at_each_threshold(
    model: Candidate, rows: list[Row], marked: Iterable[float | None]
) -> dict[float, list[Prediction]]:
    if not all("score" in prediction for prediction in model(rows)):
        return {}
    thresholds = sorted({*THRESHOLDS, *(each for each in marked if each is not None)})
    return dict(zip(thresholds, model.at_thresholds(rows, thresholds), strict=True))


def _unused(name: str, taken: Collection[str]) -> str:
    return next(
        new for number in range(1, len(taken) + 2) if (new := name if number == 1 else f"{name}-{number}") not in taken
    )


def _unknown(kind: str, counts: Counter[str], known: Sequence[str] | None) -> dict[str, int]:
    missing = {name: count for name, count in counts.most_common() if known and name not in known}
    if missing:
        logger.warning("the model does not know the %s %s; they count as errors.", kind, quoted(missing))
    return missing
