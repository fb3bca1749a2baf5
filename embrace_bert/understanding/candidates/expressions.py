"""The typed phrases round the slots of one text."""

import re
from dataclasses import dataclass
from datetime import datetime

from embrace_bert.understanding.candidates.resolver import Resolver
from embrace_bert.understanding.slots import FoundSlot, FreeSlot, Place, ResolvedSlot, UnresolvedSlot
from embrace_core.languages import Language
from embrace_core.rows import Resolved
from embrace_core.slot_values import Typed
from embrace_core.typed import setting_of
from embrace_core.typed.grammar.phrases import Phrase, phrases_around, whole_phrase
from embrace_core.typed.setting import Setting
from embrace_core.typed.value_type import ValueType

MOMENT = "moment"  # the category that dates and times share
# A date may hold a comma, and another value seldom does. A full stop is no abbreviation's after five letters.
_END_OF_SENTENCE = r"[;!?]|(?<=[^\W\d]{5})\. "
_END_OF_CLAUSE = rf"{_END_OF_SENTENCE}|[,.] "


@dataclass(frozen=True)
class Expressions:
    text: str
    resolver: Resolver
    now: datetime

    @property
    def language(self) -> Language:
        return self.resolver.language

    def setting(self, kind: ValueType) -> Setting:
        return setting_of(kind, self.language, self.now)

    def type_of(self, slot: FoundSlot) -> Typed | None:
        """None also for a name on a list that stands beside a type."""
        is_entry = isinstance(slot, ResolvedSlot) and slot.entry is not None
        return None if is_entry or isinstance(slot, FreeSlot) else self.resolver.catalogue.type_of(slot.name)

    def sentence_of(self, place: Place, ends: str = _END_OF_SENTENCE) -> Place:
        cuts = [Place(*each.span()) for each in re.finditer(ends, self.text)]
        start = max((cut.end for cut in cuts if cut.end <= place.start), default=0)
        return Place(start, min((cut.start for cut in cuts if cut.start >= place.end), default=len(self.text)))

    def around(self, place: Place, kind: ValueType, category: str) -> list[Phrase]:
        """The longest first."""
        start, end = self.sentence_of(
            place, _END_OF_SENTENCE if kind.category in (MOMENT, "period") else _END_OF_CLAUSE
        )
        inside = (place.start - start, place.end - start)
        found = phrases_around(self.text[start:end], *inside, category, self.language, self.setting(kind))
        return [each._replace(start=each.start + start, end=each.end + start) for each in found]

    def of(self, words: str, kind: ValueType) -> Phrase | None:
        return whole_phrase(words, kind.category, self.language, self.setting(kind))

    def is_readable(self, name: str, place: Place) -> bool:
        """As that slot's type, whatever its bounds."""
        return self.resolver.resolve(name, self.text[place.start : place.end], self.now).unbounded is not None

    def with_value(self, slot: FoundSlot, value: Resolved, place: Place) -> FoundSlot:
        found = (slot.name, *place, self.text[place.start : place.end], slot.score)
        return UnresolvedSlot(*found) if value is None else ResolvedSlot(*found, value)


def place_of(phrase: Phrase) -> Place:
    return Place(phrase.start, phrase.end)


def meet(left: FoundSlot | Place, right: FoundSlot | Place) -> bool:
    return left.start < right.end and right.start < left.end
