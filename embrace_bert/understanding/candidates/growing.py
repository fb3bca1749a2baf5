"""A typed slot grows to its whole expression, as a piece of one is often a value too: "3" of "3 in the afternoon".

A date and a time may share an expression. Then each keeps its own words, and both take their values from all of it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from embrace_bert.understanding.candidates.resolution import Resolution
from embrace_bert.understanding.candidates.resolver import Resolver
from embrace_bert.understanding.slots import FoundSlot, FreeSlot, Place, ResolvedSlot, UnresolvedSlot, value_of
from embrace_core.slot_values import Typed
from embrace_core.typed import setting_of, values_of
from embrace_core.typed.grammar.phrases import Phrase, phrases_around, whole_phrase
from embrace_core.typed.grammar.rules import Meaning
from embrace_core.typed.value_type import ValueType

# A date may hold a comma, and another value seldom does. A full stop is no abbreviation's after five letters.
_END_OF_SENTENCE = r"[;!?]|(?<=[^\W\d]{5})\. "
_OF_TIMES = ("moment", "period")


@dataclass(frozen=True)
class Grower:
    text: str
    resolver: Resolver
    now: datetime

    def __call__(self, slots: Sequence[FoundSlot]) -> list[FoundSlot]:
        found = list(slots)
        for slot in slots:
            if slot in found and (typed := self._type_of(slot)):
                grown = self._grown(slot, typed, [other for other in found if other is not slot])
                found = [grown if each is slot else each for each in found if each is slot or not _meet(each, grown)]
        return found

    def _type_of(self, slot: FoundSlot) -> Typed | None:
        """None also for a name on a list that stands beside a type."""
        is_entry = isinstance(slot, ResolvedSlot) and slot.entry is not None
        return None if is_entry or isinstance(slot, FreeSlot) else self.resolver.catalogue.type_of(slot.name)

    def _grown(self, slot: FoundSlot, typed: Typed, others: Sequence[FoundSlot]) -> FoundSlot:
        kind, phrases = typed.value_type, self._phrases(slot.place, typed.value_type, typed.value_type.category)
        whole = next(filter(None, (self._meanings(each, slot, kind, others) for each in phrases)), None)
        if whole is None:
            return slot
        parts = set(map(kind.own_part, whole))
        staying = [other for other in others if not self._gives_way(other, slot)]
        alike = [each for each in phrases if parts <= set(map(kind.own_part, each.meanings))]
        value = typed.chosen(values_of(parts, kind, setting_of(kind, self.resolver.language, self.now)))
        is_cut = bool(alike) and any(_meet(other, _place(alike[-1])) for other in others if other not in staying)
        if any(_place(each) == slot.place for each in alike) or (value == value_of(slot) and not is_cut):
            return slot
        for place in map(_place, reversed(alike)):
            found = self.resolver.resolve(slot.name, self.text[place.start : place.end], self.now)
            if not any(_meet(other, place) for other in staying) and (value is None or found.unbounded is not None):
                return Resolution(value, 0).as_slot(slot.name, self.text, place, slot.score)
        if (
            isinstance(slot, UnresolvedSlot)
            and self.resolver.resolve(slot.name, slot.words, self.now).unbounded is None
        ):
            return slot
        return Resolution(value, 0).as_slot(slot.name, self.text, slot.place, slot.score)

    def _phrases(self, place: Place, kind: ValueType, category: str) -> list[Phrase]:
        """Those around the place, the longest first."""
        ends = _END_OF_SENTENCE if kind.category in _OF_TIMES else rf"{_END_OF_SENTENCE}|[,.] "
        cuts = [each.span() for each in re.finditer(ends, self.text)]
        start = max((end for _, end in cuts if end <= place.start), default=0)
        end = min((start for start, _ in cuts if start >= place.end), default=len(self.text))
        language = self.resolver.language
        inside, setting = (place.start - start, place.end - start), setting_of(kind, language, self.now)
        found = phrases_around(self.text[start:end], *inside, category, language, setting)
        return [each._replace(start=each.start + start, end=each.end + start) for each in found]

    def _meanings(self, phrase: Phrase, slot: FoundSlot, kind: ValueType, others: Sequence[FoundSlot]) -> list[Meaning]:
        """Those that hold all the typed slots in it. None if it is less plain than they are, or cuts another slot."""
        place = _place(phrase)
        inside = [other for other in others if _meet(other, place)]
        if not all(place.holds(each.place) and self._may_join(each, slot, kind) for each in inside):
            return []
        typed = [(each, found.value_type) for each in (slot, *inside) if (found := self._type_of(each))]
        if phrase.cost > sum(self._cost(each.words, its_kind) for each, its_kind in typed):
            return []
        if kind.category == "moment" and self._is_in_a_range(place, kind):
            return []
        return [each for each in phrase.meanings if all(its.own_part(each) is not None for _, its in typed)]

    def _cost(self, words: str, kind: ValueType) -> int:
        language = self.resolver.language
        phrase = whole_phrase(words, kind.category, language, setting_of(kind, language, self.now))
        return max(phrase.cost, 0) if phrase else 1

    def _is_in_a_range(self, place: Place, kind: ValueType) -> bool:
        """ "From ten to five" has no 4:50 in it."""
        words = self.text[place.start : place.end]
        if len(words.split()) < 3:
            return False
        ranges = self._phrases(place, kind, "from_to")
        return any(len(self.text[each.start : place.start].split()) <= 1 and each.end == place.end for each in ranges)

    def _gives_way(self, other: FoundSlot, slot: FoundSlot) -> bool:
        """Another piece of the same slot does, and so does a word on a list, as "April" is."""
        is_listed = self._type_of(other) is None and not isinstance(other, FreeSlot)
        is_number = any(self.resolver.language.carries_meaning(word) for word in other.words.split())
        return other.name == slot.name or (is_listed and not is_number)

    def _may_join(self, other: FoundSlot, slot: FoundSlot, kind: ValueType) -> bool:
        """A slot that stays must be another side of the same time, as a day is to an hour."""
        if self._gives_way(other, slot):
            return True
        if kind.category != "moment":
            return False
        if typed := self._type_of(other):
            return typed.value_type.category == "moment" and typed.value_type.own_part is not kind.own_part
        return self._cost(other.words, kind) == 0


def _place(phrase: Phrase) -> Place:
    return Place(phrase.start, phrase.end)


def _meet(left: FoundSlot | Place, right: FoundSlot | Place) -> bool:
    return left.start < right.end and right.start < left.end
