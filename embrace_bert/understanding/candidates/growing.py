"""A typed slot grows to its whole expression, as a piece of one is often a value too: "3" of "3 in the afternoon".

A date and a time may share an expression. Then each keeps its own words, and both take their values from all of it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from embrace_bert.understanding.candidates.expressions import MOMENT, Expressions, meet, place_of
from embrace_bert.understanding.candidates.surroundings import with_surroundings
from embrace_bert.understanding.slots import FoundSlot, FreeSlot, Place, UnresolvedSlot, value_of
from embrace_core.rows import Resolved
from embrace_core.slot_values import Typed
from embrace_core.typed import values_of
from embrace_core.typed.edges import has_loose_end, is_count, is_greeting, is_marker, word_before
from embrace_core.typed.grammar.phrases import Phrase
from embrace_core.typed.grammar.rules import Meaning
from embrace_core.typed.value_type import ValueType


def grown(slots: Sequence[FoundSlot], expressions: Expressions) -> list[FoundSlot]:
    """Without the slots that another has grown over."""
    found = list(slots)
    for slot in slots:
        if slot in found and (typed := expressions.type_of(slot)):
            new = _Growth(slot, typed, [other for other in found if other is not slot], expressions).result()
            found = [new if each is slot else each for each in found if each is slot or not meet(each, new)]
    return found


@dataclass(frozen=True)
class _Growth:
    slot: FoundSlot
    typed: Typed
    others: Sequence[FoundSlot]
    expressions: Expressions

    @property
    def kind(self) -> ValueType:
        return self.typed.value_type

    def result(self) -> FoundSlot:
        """The value comes from the longest phrase that may be the slot's, and the words are the fewest that say it."""
        expressions, kind = self.expressions, self.kind
        phrases = expressions.around(self.slot.place, kind, kind.category)
        meant = next(filter(None, map(self._own_parts, phrases)), None)
        if meant is None:
            return self.slot
        saying_it = [place_of(each) for each in reversed(phrases) if meant <= set(map(kind.own_part, each.meanings))]
        if self.slot.place in saying_it:
            return with_surroundings(self.slot, self.typed, meant, self.others, expressions)
        value = self.typed.chosen(values_of(meant, kind, expressions.setting(kind)))
        new = self._placed(None if any(map(self._may_count_something_else, saying_it)) else value, saying_it)
        return with_surroundings(new, self.typed, meant, self.others, expressions)

    def _placed(self, value: Resolved, places: Sequence[Place]) -> FoundSlot:
        """It keeps its own words where more would change nothing, or would take in what its value does not hold."""
        slot, expressions = self.slot, self.expressions
        staying = [other for other in self.others if not self._gives_way(other)]
        if value == value_of(slot) and not any(meet(each, places[0]) for each in self.others if each not in staying):
            return slot
        for place in places:
            is_free = not any(meet(other, place) for other in staying)
            if is_free and (value is None or expressions.is_readable(slot.name, place)):
                return expressions.with_value(slot, value, place)
        is_unreadable = isinstance(slot, UnresolvedSlot) and not expressions.is_readable(slot.name, slot.place)
        return slot if is_unreadable else expressions.with_value(slot, value, slot.place)

    def _own_parts(self, phrase: Phrase) -> set[Meaning]:
        """What the slot's type holds of the phrase. Nothing if it is less plain than its slots are, or cuts one."""
        place = place_of(phrase)
        inside = [other for other in self.others if meet(other, place)]
        if not all(place.holds(each.place) and self._may_join(each) for each in inside):
            return set()
        typed = [(each, found.value_type) for each in (self.slot, *inside) if (found := self.expressions.type_of(each))]
        if phrase.cost > sum(self._cost(each.words, kind) for each, kind in typed) or self._is_loose(place, inside):
            return set()
        fitting = (each for each in phrase.meanings if all(kind.own_part(each) is not None for _, kind in typed))
        return set(map(self.kind.own_part, fitting))

    def _cost(self, words: str, kind: ValueType) -> int:
        phrase = self.expressions.of(words, kind)
        return max(phrase.cost, 0) if phrase else 1

    def _is_loose(self, place: Place, inside: Sequence[FoundSlot]) -> bool:
        """Whether a word at either end, which no slot has, more likely belongs to the rest of the sentence."""
        text, language, slots = self.expressions.text, self.expressions.language, (self.slot, *inside)
        is_last = all(each.end < place.end for each in slots)
        if is_last and has_loose_end(text, *place, language) and not self._is_followed_by_a_slot(place):
            return True
        if any(each.start == place.start for each in slots):
            return False
        before, first = word_before(text, place.start), text[place.start : place.end].split()[0]
        is_counted = is_count(first, language)
        if self.kind.category == MOMENT and is_counted and is_marker(before, "from", language):
            return any(each.end == place.end for each in self.expressions.around(place, self.kind, "from_to"))
        is_a_thing = before in language.words["determiners"] and not is_marker(before, "the", language)
        is_a_name = self.kind.category == "code" and before in language.words["determiners"] and len(first) > 1
        return (is_counted and is_a_thing) or is_a_name or is_greeting(text, place.start, language)

    def _is_followed_by_a_slot(self, place: Place) -> bool:
        language, last = self.expressions.language, self.expressions.text[place.start : place.end].split()[-1]
        return any(other.start == place.end + 1 for other in self.others) and not is_marker(last, "a", language)

    def _may_count_something_else(self, place: Place) -> bool:
        """ "A table for ten after seven", and "a car for a week from Monday", can be read in two ways."""
        text, language = self.expressions.text, self.expressions.language
        if self.kind.category != MOMENT or place.start >= self.slot.start:
            return False
        first = text[place.start : place.end].split()[0]
        is_number = is_count(first, language) and not is_marker(first, "fraction", language)
        return is_number and is_marker(word_before(text, place.start), "for", language)

    def _gives_way(self, other: FoundSlot) -> bool:
        """Another piece of the same slot does, and so does a word on a list, as "April" is."""
        is_listed = self.expressions.type_of(other) is None and not isinstance(other, FreeSlot)
        is_number = any(map(self.expressions.language.carries_meaning, other.words.split()))
        return other.name == self.slot.name or (is_listed and not is_number)

    def _may_join(self, other: FoundSlot) -> bool:
        """A slot that stays must be another side of the same time, as a day is to an hour."""
        if self._gives_way(other):
            return True
        if self.kind.category != MOMENT:
            return False
        if typed := self.expressions.type_of(other):
            return typed.value_type.category == MOMENT and typed.value_type.own_part is not self.kind.own_part
        return self._cost(other.words, self.kind) == 0
