"""A model under test, of any kind."""

import json
import os
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest
from pathlib import Path

from dataset_scripts.clips import clip_in
from dataset_scripts.sources import Data, Source
from embrace_bert.evaluation.callables import CallablePredictor
from embrace_bert.evaluation.linear import LinearBaseline
from embrace_bert.inference.importing import import_callable
from embrace_bert.inference.loading import load
from embrace_bert.inference.predictor import CHUNK, Predictor, in_context
from embrace_bert.progress import progress
from embrace_bert.understanding.prediction import Prediction
from embrace_core.errors import UserError
from embrace_core.rows import Json, Row, context_of, follows
from perturbation_aug.noise.mixes import mix_for, noises_in

Model = str | Path | Predictor | Callable[[str], Json]


def _above(prediction: Prediction, threshold: float) -> Prediction:
    """Another tool's model is taken to act whenever its score reaches the threshold."""
    if "commands" in prediction or prediction.get("score", 1) >= threshold:
        return prediction
    return prediction | {"commands": [], "declined": "unsure"}


def _key(row: Row) -> tuple[object, ...]:
    return row["text"], *row.get("nbest", ()), json.dumps(context_of(row) or {}, sort_keys=True, default=str)


def _as_heard(row: Row) -> Row:
    """Without its annotation."""
    heard: Row = {"text": row["text"], "nbest": row.get("nbest", [])}
    return heard | {"context": row["context"]} if context_of(row) else heard


class Candidate:
    """A model with a name, whose answers are remembered."""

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
        self._answers: dict[tuple[object, ...], Prediction] = {}

    def __call__(self, rows: Sequence[Row]) -> list[Prediction]:
        return [_above(each, self.predictor.min_score or 0) for each in self._answered(self.in_turn(rows))]

    def heard(self, rows: list[Row]) -> list[Row]:
        """With transcripts in place of sound. A turn's prompt follows this model's answer to the turn before."""
        if not any(map(clip_in, rows)):
            return rows
        found, before = [], None
        for row, following in progress("Hearing", zip_longest(rows, rows[1:]), len(rows)):
            in_turn = self.predictor.heard(in_context(row, before))
            before = context_of(self._answered([in_turn])[0]) if following and follows(following) else None
            found.append(in_turn | {"context": row["context"]} if follows(row) else in_turn)
        return found

    def in_turn(self, rows: Sequence[Row]) -> list[Row]:
        """A row that `follows` gets the context that this model gave for the row before, right or wrong."""
        found = [*(in_context(row, None) for row in rows[:1]), *rows[1:]]
        following = {at for at, row in enumerate(found) if follows(row)}
        ready = sorted(at for at in following if at - 1 not in following)
        while ready:  # the second turn of every conversation, then the third
            for at, before in zip(ready, self._answered([found[at - 1] for at in ready]), strict=True):
                found[at] = in_context(found[at], context_of(before))
            ready = [at + 1 for at in ready if at + 1 in following]
        return found

    def _answered(self, rows: Sequence[Row]) -> list[Prediction]:
        keys = list(map(_key, rows))
        new = list({key: row for key, row in zip(keys, rows, strict=True) if key not in self._answers}.items())
        with progress("Predicting", total=len(new)) as bar:
            for start in range(0, len(new), CHUNK):
                chunk = new[start : start + CHUNK]
                answers = self.predictor.answer([_as_heard(row) for _, row in chunk])
                self._answers.update(zip((key for key, _ in chunk), answers, strict=True))
                bar.update(len(chunk))
        return [self._answers[key] for key in keys]

    def keep_only(self, files: Iterable[Sequence[Row]]) -> None:
        """Forget the answers to all other rows, so that memory does not grow with each noise.

        A callable keeps its own, as each call may cost money, or give another answer.
        """
        if isinstance(self.predictor, CallablePredictor):
            return
        texts = {row["text"] for rows in files for row in rows}
        self._answers = {key: answer for key, answer in self._answers.items() if key[0] in texts}

    def at_thresholds(self, rows: Sequence[Row], thresholds: Sequence[float]) -> list[list[Prediction]]:
        """For each threshold, the predictions. The turns before a row stay as they were at the model's own."""
        rows = self.in_turn(rows)
        found = self._answered(rows)
        commands = self.predictor.commands_at(rows, thresholds)
        if commands is None:
            return [[_above(prediction, threshold) for prediction in found] for threshold in thresholds]
        return [
            [prediction | {"commands": each[at]} for prediction, each in zip(found, commands, strict=True)]
            for at in range(len(thresholds))
        ]

    def trained_on(self, preset: str | None, has_slots: bool) -> bool:
        noise = self.predictor.trained_with
        if noise is None or preset is None:
            return False
        mixes = self.predictor.mixes or [mix_for(noise, has_slots)]  # checkpoint 1 does not record them
        return any(noises_in(mix, noise).intersection(preset.split("+")) for mix in mixes)
