"""The model behind every route, whose lists can change while it answers."""

import json
import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from starlette.responses import Response

from dataset_scripts.rows import ReadOptions, checked
from embrace_bert.inference.predictor import Predictor
from embrace_bert.server.ears import Ears
from embrace_bert.server.workers import Workers
from embrace_bert.understanding.prediction import Prediction
from embrace_core.catalogue import Catalogue
from embrace_core.errors import UserError, quoted
from embrace_core.rows import Json, Record, Row, context_of
from embrace_core.slot_values import Listed
from embrace_core.written_values import check_sizes

ROWS_IN_A_PIECE = 16
# A request is small up to so many characters in its texts, and so many entries in its lists.
SMALL_TEXT, SMALL_LISTS = 1000, 100

logger = logging.getLogger(__name__)


def _checked(rows: Iterable[Json]) -> list[Row]:
    """A row with sound is refused, as a client must not name a file of this machine."""
    return list(checked(((f"input {number}", row) for number, row in enumerate(rows, 1)), ReadOptions()))


def _is_small(row: Json) -> bool:
    texts = [row] if isinstance(row, str) else [row.get("text") or "", *row.get("nbest", ())[:SMALL_TEXT]]
    return sum(len(text) + 1 for text in texts) <= SMALL_TEXT


class Service:
    """A predictor never changes. New lists make a new one, which takes the old one's place in one step."""

    def __init__(self, predictor: Predictor, logs_utterances: bool = False) -> None:
        self.predictor, self._logs_utterances, self.follows_a_home = predictor, logs_utterances, False
        self.workers, self.ears = Workers(), Ears()

    def predict(self, rows: Sequence[Json], model: Predictor | None = None) -> list[Prediction]:
        return self._answered(model or self.predictor, _checked(rows))

    def _answered(self, model: Predictor, rows: Sequence[Row], before: Record | None = None) -> list[Prediction]:
        predictions = list(model.stream(rows, before))
        for prediction in predictions if self._logs_utterances else ():
            logger.info("%s", json.dumps(prediction, ensure_ascii=False))
        return predictions

    async def one(self, row: Json, model: Predictor | None = None) -> Prediction:
        run = self.workers.small if _is_small(row) else self.workers.large
        return (await run(self.predict, [row], model))[0]

    async def many(self, model: Predictor, given: Sequence[Json], added: Record) -> Response:
        """A piece at a time, so that other large requests have their turns. `added` goes beside the rows."""
        rows, written, before = await self.workers.large(_checked, given), list[str](), None
        for start in range(0, len(rows), ROWS_IN_A_PIECE):
            found = await self.workers.large(self._answered, model, rows[start : start + ROWS_IN_A_PIECE], before)
            written += map(json.dumps, found)
            before = context_of(found[-1])
        fields = [f'"rows": [{", ".join(written)}]', *(f'"{name}": {json.dumps(each)}' for name, each in added.items())]
        return Response(f"{{{', '.join(fields)}}}", media_type="application/json")

    async def adjusted(self, settings: Mapping[str, Json]) -> tuple[Predictor, list[str]]:
        """The model for one request, and the keys of its values that name no slot."""
        model, values = self.predictor, settings["values"]
        if not values:
            return model.adjusted(None, settings["now"], settings["min_score"]), []
        used, unused = self._sorted_out(values)
        is_small = sum(len(each) for each in used.values() if isinstance(each, list | dict)) <= SMALL_LISTS
        run = self.workers.small if is_small else self.workers.on_lists
        return await run(model.adjusted, used, settings["now"], settings["min_score"]), unused

    def _sorted_out(self, values: Mapping[str, Json]) -> tuple[Record, list[str]]:
        unused = self.predictor.has_no_use_for(values)
        if len(unused) == len(values):
            slots = quoted(self.predictor.slot_names or ()) or "none"
            raise UserError(f"the values name none of the model's slots, which are: {slots}.")
        used = values.keys() - unused
        return {slot: each for slot, each in values.items() if slot in used}, unused

    # These three run on the one worker for lists, so none overtakes another.

    def adopt(self, values: Catalogue) -> None:
        self.predictor = self.predictor.adjusted(values)

    def replace_values(self, values: Mapping[str, Json]) -> Record:
        self._check_that_they_may_change()
        used, unused = self._sorted_out(values)
        self.adopt(Catalogue.parse(used))
        return {"replaced": list(used), "unused": unused}

    def change_values(self, add: Mapping[str, Json], remove: Mapping[str, Sequence[str]]) -> Record:
        self._check_that_they_may_change()
        if unused := self.predictor.has_no_use_for(slots := {**add, **remove}):
            raise UserError(f"the model has no slot {quoted(unused)}.")
        if not slots:
            raise UserError('give "add", "remove" or both.')
        added, changed, missing = Catalogue.parse(add, '"add"'), {}, {}
        for slot in slots:
            now, more = self.predictor.catalogue.of(slot) or Listed(()), added.slots.get(slot, Listed(()))
            if not isinstance(now, Listed) or not isinstance(more, Listed):
                raise UserError(f'the slot "{slot}" has a type, and no entries. Change that with PUT.')
            gone = {*remove.get(slot, ()), *more.by_id}
            entries = (*(entry for entry in now.entries if entry.id not in gone), *more.entries)
            changed[slot] = replace(more if more.is_open or more.otherwise else now, entries=entries)
            check_sizes(changed[slot], f'the slot "{slot}"')
            missing[slot] = [key for key in remove.get(slot, ()) if key not in now.by_id]
        self.adopt(Catalogue(changed))
        return {
            "entries": {slot: len(listed.entries) for slot, listed in changed.items()},
            "missing": {slot: keys for slot, keys in missing.items() if keys},
        }

    def _check_that_they_may_change(self) -> None:
        if self.follows_a_home:
            raise UserError("this server takes its values from Home Assistant.\n  Change the names there.")
