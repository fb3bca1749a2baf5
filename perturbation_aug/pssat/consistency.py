"""PSSAT's consistency processing: keep the generated rows on which a tagger agrees with their labels."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import cast

from embrace_core.bio import from_tags, to_tags
from embrace_core.errors import UserError
from embrace_core.rows import Json, Row
from embrace_core.utterance import Utterance
from perturbation_aug.pssat.sense import Sense, context_of
from perturbation_aug.transform import tag_column


def _class_numbers(column: str) -> UserError:
    return UserError(
        f'"{column}" holds class numbers, which cannot be compared with the names that the tagger gives.\n'
        "  Pass rows with names, such as those of embrace_bert.Source(dataset)."
    )


def _utterance(row: Mapping[str, Json]) -> Utterance:
    if row.get("slots") is None and (column := tag_column(row)):
        if any(isinstance(tag, int) for tag in row[column]):
            raise _class_numbers(column)
        return from_tags(row["tokens"], row[column], row.get("text"))
    return Utterance.from_row(cast(Row, row))


def _phrases(words: list[str]) -> set[tuple[str, ...]]:
    return {tuple(words[start : start + size]) for size in (1, 2, 3) for start in range(len(words) - size + 1)}


def _context_phrases(utterance: Utterance) -> set[tuple[str, ...]]:
    return _phrases(context_of(utterance))


class ConsistencyFilter:
    """A predicate on generated rows, for one pass in one process: `[row for row in candidates if keep(row)]`.

    `tagger` is any callable from a text to a row with `slots`, `label` or both. Rows that repeat one of the
    `originals` or each other go too, and so do those that have an untagged slot value, lose their request, or are
    not English that anyone would say. `outcomes` counts the reasons. With no tagger, only repeats go.
    """

    def __init__(self, tagger: Callable[[str], Mapping[str, Json]] | None, originals: Iterable[Row] = ()) -> None:
        self.outcomes: Counter[str] = Counter()
        self._tagger = tagger
        self._seen: set[str] = set()
        as_value: Counter[tuple[str, ...]] = Counter()
        as_context: Counter[tuple[str, ...]] = Counter()
        labelled = [(row.get("label"), _utterance(row)) for row in originals]
        self._originals, self._sense = dict(enumerate(utterance for _, utterance in labelled)), Sense(labelled)
        for _, utterance in labelled:
            self._seen.add(utterance.text.casefold())
            if tagger:
                as_value.update(tuple(utterance.value(slot).lower().split()) for slot in utterance.slots)
                as_context.update(_context_phrases(utterance))
        self._values = {value for value, count in as_value.items() if count > as_context[value]}

    def __call__(self, row: Mapping[str, Json]) -> bool:
        outcome = self._judge(row, _utterance(row))
        self.outcomes[outcome] += 1
        return outcome == "kept"

    def _judge(self, row: Mapping[str, Json], utterance: Utterance) -> str:
        if utterance.text.casefold() in self._seen:
            return "repeats another row"
        self._seen.add(utterance.text.casefold())
        if self._tagger is None:
            return "kept"
        if re.search(r"(?<!\S)@\w", utterance.context_text):
            return "holds a handle"
        if not self._values.isdisjoint(_context_phrases(utterance)):
            return "holds an untagged slot value"
        prediction = self._tagger(utterance.text)
        if (row.get("slots") is not None or tag_column(row)) and "slots" in prediction:
            tagged = Utterance.from_row({"text": utterance.text, "slots": prediction["slots"]})
            if to_tags(tagged) != to_tags(utterance):
                return "the tagger finds other slots"
        if isinstance(row.get("label"), int) and not str(prediction.get("label") or 0).isdigit():
            raise _class_numbers("label")
        if row.get("label") is not None and "label" in prediction and str(prediction["label"]) != str(row["label"]):
            return "the tagger finds another intent"
        original = self._originals.get(row.get("source", -1))
        is_no_request = prediction.get("declined") in ("out_of_scope", "negated")
        if is_no_request or self._sense.loses_the_request(row.get("label"), original, utterance):
            return "loses the request"
        if self._originals and self._sense.is_unsayable(original, utterance):
            return "no one would say it"
        return "kept"
