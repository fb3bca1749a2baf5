"""The model behind every route, whose lists can change while it answers."""

import asyncio
import json
import logging
import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Lock
from typing import TypeVar

from dataset_scripts.clips import Clip
from dataset_scripts.rows import ReadOptions, checked
from embrace_bert.inference.predictor import Predictor
from embrace_bert.server.ears import Ears
from embrace_bert.understanding.prediction import Prediction, meaning_of
from embrace_core.catalogue import Catalogue, key_for
from embrace_core.errors import UserError, quoted
from embrace_core.rows import Json, Record, Row
from perturbation_aug.transform import Augment

MISHEARINGS, TRIES = 6, 40

Result = TypeVar("Result")

logger = logging.getLogger(__name__)


class Service:
    """A predictor never changes. New lists make a new one, which takes the old one's place in one step."""

    def __init__(self, predictor: Predictor, logs_utterances: bool = False) -> None:
        self.predictor, self._logs_utterances = predictor, logs_utterances
        self.follows_a_home, self._changing = False, Lock()
        self._workers = ThreadPoolExecutor(max(2, os.cpu_count() or 1))
        self.ears = Ears()

    async def run(self, work: Callable[..., Result], *arguments: object) -> Result:
        """On a worker, so that other clients are heard meanwhile."""
        return await asyncio.get_running_loop().run_in_executor(self._workers, work, *arguments)

    def predict(self, rows: Sequence[Json], settings: Mapping[str, Json] | None = None) -> list[Prediction]:
        """A row with sound is refused, as a client must not name a file of this machine."""
        given = checked(((f"input {number}", row) for number, row in enumerate(rows, 1)), ReadOptions())
        return self._logged(list(self.predictor.adjusted(**settings or {}).stream(given)))

    async def hear(self, clip: Clip, context: Json = None, settings: Mapping[str, Json] | None = None) -> Row:
        return await self.ears.heard(lambda: self.predictor.adjusted(**settings or {}), clip, context)

    def ranked(self, text: str, top_k: int) -> Prediction:
        return self._logged(self.predictor.with_ranking(top_k).predict([text]))[0]

    def _logged(self, predictions: list[Prediction]) -> list[Prediction]:
        for prediction in predictions if self._logs_utterances else ():
            logger.info("%s", json.dumps(prediction, ensure_ascii=False))
        return predictions

    def adopt(self, values: Mapping[str, Json] | Catalogue) -> None:
        with self._changing:
            self.predictor = self.predictor.adjusted(values)

    def replace_values(self, values: Mapping[str, Json]) -> Record:
        if self.follows_a_home:
            raise UserError("this server takes its values from Home Assistant.\n  Change the names there.")
        slots = self.predictor.slot_names or ()
        used = {key_for(slot, values) for slot in slots}
        if used.isdisjoint(values):
            raise UserError(f"the values name none of the model's slots, which are: {quoted(slots) or 'none'}.")
        self.adopt({slot: values[slot] for slot in values if slot in used})
        return {
            "replaced": [slot for slot in values if slot in used],
            "unused": [slot for slot in values if slot not in used],
        }

    def mishear(self, text: str) -> Record:
        """The answers to a few imitated transcripts of a text, each with whether its commands are the text's."""
        predictor = self.predictor
        first = predictor.predict(text)
        noise = Augment("modern", language=predictor.language.code if predictor.language else "en", copies=TRIES)
        texts = dict.fromkeys(row["text"] for row in noise.rows([{"text": text}], [0]) if row["text"].strip())
        others = sorted((each for each in texts if each != text), key=lambda each: _letters(each) == _letters(text))
        answers = predictor.predict(others[:MISHEARINGS])
        return {"rows": [{**answer, "holds": _meanings(answer) == _meanings(first)} for answer in answers]}


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _meanings(prediction: Prediction) -> list[tuple[object, ...]]:
    return [meaning_of(command) for command in prediction.get("commands", ())]
