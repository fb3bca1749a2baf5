"""The interface of every model: text or sound in, predictions out."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Self, cast, overload

import numpy as np

from dataset_scripts.clips import AUDIO, clip_in, is_sound, undecoded, without_sound
from dataset_scripts.rows import ReadOptions, checked
from dataset_scripts.values import GivenValues
from embrace_bert.hearing.choosing import recogniser_for
from embrace_bert.hearing.prompts import Count, Prompt
from embrace_bert.understanding.prediction import Prediction, question_of, why_of
from embrace_core.catalogue import Catalogue
from embrace_core.errors import UserError
from embrace_core.languages import Language
from embrace_core.rows import Command, Json, Record, Row, context_of, follows
from embrace_core.typed.setting import Now

CHUNK = 512


class Predictor(ABC):
    """`labels` and `slot_names` are what the model can answer, or None where that is not known."""

    labels: Sequence[str] | None = None
    slot_names: Sequence[str] | None = None
    trained_with: str | None = None
    mixes: Sequence[str] | None = None
    language: Language | None = None
    min_score: float | None = None
    stored_threshold: float | None = None
    out_of_scope_label: str | None = None
    agent: Json = None
    recogniser: str | Path | None = None
    _top_k = 0

    @abstractmethod
    def answer(self, rows: Sequence[Row]) -> list[Prediction]:
        """Predict for rows that are already checked."""

    def commands_at(self, rows: Sequence[Row], thresholds: Sequence[float]) -> list[list[list[Command]]] | None:
        """For each row, its commands at each threshold. None for a model that only gives a score."""
        return None

    def adjusted(
        self, values: GivenValues | Catalogue | None = None, now: Now | None = None, min_score: float | None = None
    ) -> Self:
        """A copy that answers with these settings. This one stays as it is."""
        if min_score is not None and not 0 <= min_score <= 1:
            raise UserError(f"the minimum score is a probability between 0 and 1, not {min_score}.")
        if values is not None:
            raise UserError("slot values work only with a model that embrace-bert trained.\n  Leave them out.")
        changed = copy(self)
        changed.min_score = self.min_score if min_score is None else min_score
        return changed

    @property
    def catalogue(self) -> Catalogue:
        """The values that it answers with."""
        return Catalogue()

    def has_no_use_for(self, values: Mapping[str, object]) -> list[str]:
        """Those keys of the values that serve none of its slots."""
        return list(values)

    def with_recogniser(self, name: str | Path | None) -> Self:
        """A copy that hears with this Whisper checkpoint. With None, it hears as this one does."""
        changed = copy(self)
        changed.recogniser = name or self.recogniser
        return changed

    def prompt(self, row: Row, count: Count) -> Prompt:
        """What the recogniser is told to expect of the row's sound. `count` gives a text's tokens."""
        return Prompt()

    def second_prompt(self, row: Row, first: Prompt) -> str | None:
        """For a row as it was first heard. None where a second hearing would gain nothing."""
        return None

    def heard(self, row: Row) -> Row:
        """With a transcript and the other hypotheses in place of its sound, of which a file's path stays."""
        if not (clip := clip_in(row)):
            return row
        recogniser = recogniser_for(self.recogniser, self.language.code if self.language else "en")
        speech, rest = recogniser.speech_in(clip), without_sound(row)
        if speech is None:
            return rest | {"nbest": []}
        prompt = self.prompt(row, recogniser.count)
        texts = recogniser.hypotheses(speech, prompt.text)
        if second := self.second_prompt(rest | {"text": texts[0], "nbest": texts}, prompt):
            texts = recogniser.hypotheses(speech, second)[:1]  # the runners-up only echo the prompt
        return rest | {"text": texts[0], "nbest": texts}

    def with_ranking(self, top_k: int) -> Self:
        """For the server: a copy that also gives the likeliest labels, if this kind of model can."""
        changed = copy(self)
        changed._top_k = top_k
        return changed

    def with_explanation(self) -> Self:
        """For the command line: a copy that also says in words what each step did."""
        raise UserError("--explain works only with a model that embrace-bert trained.\n  Leave it out.")

    @overload
    def predict(  # type: ignore[overload-overlap]
        self,
        inputs: str | Mapping[str, Json] | PathLike[str] | bytes | np.ndarray,
        *,
        min_score: float | None = None,
        values: GivenValues | None = None,
        now: Now | None = None,
    ) -> Prediction: ...
    @overload
    def predict(
        self,
        inputs: Iterable[Json],
        *,
        min_score: float | None = None,
        values: GivenValues | None = None,
        now: Now | None = None,
    ) -> list[Prediction]: ...
    def predict(
        self, inputs: Json, *, min_score: float | None = None, values: GivenValues | None = None, now: Now | None = None
    ) -> Prediction | list[Prediction]:
        """Predict for one text, row or sound, or for many. Safe from several threads.

        Sound is a `Path`, the bytes of a file, or an array of samples at 16 kHz.
        For this call alone, `min_score` replaces the stored threshold, and makes the label None below it; `values`
        replace the entries of the slots that they name; and dates and times count from `now`.
        """
        single = isinstance(inputs, str | Mapping) or is_sound(inputs)
        if hasattr(inputs, "with_audio"):  # a Source, whose readers take long to import
            rows = iter(inputs.with_audio())
        else:
            items = ({AUDIO: each} if is_sound(each) else each for each in ([inputs] if single else undecoded(inputs)))
            located = ((f"input {number}", item) for number, item in enumerate(items, 1))
            rows = checked(located, ReadOptions(), "for want of a text")
        predictions = list(self.adjusted(values, now, min_score).stream(rows))
        return predictions[-1] if single else predictions

    def stream(self, rows: Iterable[Row], before: Record | None = None) -> Iterator[Prediction]:
        """Predict for checked rows in flat memory. Their own columns pass through, but not their annotation.

        `before` is the context that the first row takes, if it `follows`.
        """
        remaining = iter(rows)
        while chunk := list(islice(remaining, CHUNK)):
            if any(follows(row) or clip_in(row) for row in chunk):  # each needs the one before, or takes a while
                for row in chunk:
                    row = self.heard(in_context(row, before))
                    prediction = self._with_own_columns(row, self.answer([row])[0])
                    before = context_of(prediction)
                    yield prediction
            else:
                predictions = list(map(self._with_own_columns, chunk, self.answer(chunk)))
                before = context_of(predictions[-1])
                yield from predictions

    def _with_own_columns(self, row: Row, prediction: Prediction) -> Prediction:
        if prediction.get("score", 1) < (self.min_score or 0) and "label" in prediction:
            prediction["label"] = None
        fields: Record = dict(row)
        own = {name: each for name, each in fields.items() if name not in ("label", "slots", "commands", *prediction)}
        # Programs count on their own columns of the names that later releases have taken.
        for name, ours in (("why", why_of), ("question", question_of), ("context", context_of)):
            if fields.get(name) is not None and ours(fields) is None:
                own[name] = fields[name]
            elif name == "question":
                own.pop(name, None)  # of an earlier prediction
        return cast(Prediction, {**prediction, **own})


def in_context(row: Row, before: Record | None) -> Row:
    """What the row's own context says goes first."""
    if not follows(row):
        return row
    return row | {"context": (before or {}) | {key: each for key, each in row["context"].items() if key != "follows"}}
