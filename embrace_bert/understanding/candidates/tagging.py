"""The best tagging of a text: the slots on which the tagger and the catalogue agree most.

Every stretch of words may be any slot. It scores the tagger's log probability plus the evidence of its value, and the
best set of stretches that do not overlap is found by dynamic programming.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from embrace_bert.models.spans import tidy
from embrace_bert.understanding.candidates.expressions import Expressions
from embrace_bert.understanding.candidates.growing import grown
from embrace_bert.understanding.candidates.resolution import ANY_STRETCH, IN_A_SENTENCE
from embrace_bert.understanding.candidates.resolver import Resolver
from embrace_bert.understanding.candidates.stretches import Stretch, StretchScores
from embrace_bert.understanding.cuts import between, find_cuts
from embrace_bert.understanding.knowledge import IntentFacts
from embrace_bert.understanding.readings import Tagged
from embrace_bert.understanding.slots import FoundSlot, FreeSlot, Place

# How many stretches are looked up for each slot. A long list is searched only while the slot has no whole name.
MOST_TRIED, MOST_TRIED_IN_LONG_LIST = 16, 5
SURE_OF_FREE_TEXT = 0.9


class Tagging(NamedTuple):
    """`marked` are the tagger's own slots."""

    text: str
    slots: tuple[FoundSlot, ...]
    score: float
    marked: tuple[FreeSlot, ...] = ()


class _Option(NamedTuple):
    first: int
    stop: int
    gain: float
    slot: FoundSlot


@dataclass(frozen=True)
class Retagger:
    slot_names: Sequence[str]
    marked_words: Collection[str]
    resolver: Resolver
    now: datetime

    def __call__(self, tagged: Tagged, facts: IntentFacts | None) -> Tagging:
        """It adds only slots that the intent is known to take. The tagger's own slots are always considered."""
        if not tagged.units:
            return Tagging(tagged.text, (), 0.0)
        scores = StretchScores(tagged, self.resolver.language)
        whole = [slot for slot in tagged.slots if self._stays_whole(slot, scores, facts)]
        named = [scores.units_of(slot) for slot in tagged.slots if self._is_name(slot)]
        frame = _frame(scores, facts)
        ending: dict[int, list[_Option]] = defaultdict(list)
        for number in range(len(self.slot_names)):
            for option in self._options(scores, number, named, frame, facts):
                if not any(_is_inside(option.slot, each) for each in whole):
                    ending[option.stop].append(option)
        best: list[tuple[float, tuple[_Option, ...]]] = [(0.0, ())]
        for stop in range(1, len(tagged.units) + 1):
            paths = [(best[last.first][0] + last.gain, (*best[last.first][1], last)) for last in ending[stop]]
            best.append(max([best[-1], *paths], key=lambda path: path[0]))
        gain, chosen = best[-1]
        whole_values = grown([option.slot for option in chosen], Expressions(tagged.text, self.resolver, self.now))
        slots = self._joined(tagged.text, whole_values, facts)
        return Tagging(tagged.text, slots, gain + scores.without_slots, tagged.slots)

    def _is_name(self, slot: FreeSlot) -> bool:
        index = self.resolver.index_of(slot.name)
        return index is not None and index.has_name(slot.words)

    def _stays_whole(self, slot: FreeSlot, scores: StretchScores, facts: IntentFacts | None) -> bool:
        """Free text, such as a title, may hold a name. But "milk and eggs" is two things, if its list has both."""
        catalogue, index = self.resolver.catalogue, self.resolver.index_of(slot.name)
        if index and catalogue.is_open(slot.name):
            cuts = find_cuts(slot.words, (), self.resolver.language)
            words = [slot.words[start:end] for start, end in between(slot.words, cuts)]
            small = self.resolver.language.words["determiners"]
            bare = [each.partition(" ")[2] if each.partition(" ")[0].lower() in small else each for each in words]
            return not all(map(index.has_name, bare))
        is_free = catalogue.of(slot.name) is None or (facts is not None and slot.name in facts.free_slots)
        number = self.slot_names.index(slot.name)
        return is_free and scores.least_probability(number, *scores.units_of(slot)) >= SURE_OF_FREE_TEXT

    def _joined(self, text: str, slots: list[FoundSlot], facts: IntentFacts | None) -> tuple[FoundSlot, ...]:
        kept: list[FoundSlot] = []
        for slot in slots:
            if kept and (both := self._as_one(text, kept[-1], slot, facts)):
                kept[-1] = both
            else:
                kept.append(slot)
        return tuple(kept)

    def _as_one(self, text: str, left: FoundSlot, right: FoundSlot, facts: IntentFacts | None) -> FoundSlot | None:
        """Each half of "water heater" may be near some name."""
        if left.name != right.name or isinstance(left, FreeSlot) or not text[left.end : right.start].isspace():
            return None
        index, is_single = self.resolver.index_of(left.name), facts is not None and facts.slots.get(left.name) == 1
        if index is None or not is_single or self.resolver.catalogue.type_of(left.name):
            return None
        if index.has_name(left.words) and index.has_name(right.words):
            return None
        found = self.resolver.resolve(left.name, text[left.start : right.end])
        return found.as_slot(left.name, text, Place(left.start, right.end), right.score)

    def _options(
        self, scores: StretchScores, number: int, named: Sequence[Stretch], frame: set[int], facts: IntentFacts | None
    ) -> Iterator[_Option]:
        """`named` are the tagger's own slots, of any name, that spell a whole name."""
        tagged, name = scores.tagged, self.slot_names[number]
        own = {scores.units_of(slot): slot for slot in tagged.slots if slot.name == name}
        if not own and facts and not facts.has_use_for(name, self.resolver.catalogue):
            return
        values = None if facts and name in facts.free_slots else self.resolver.catalogue.of(name)
        if values is None:
            # With nothing to check it against, such a slot stands unless a value needs its words.
            yield from (_Option(*each, max(scores.gain(number, *each), 0.01), slot) for each, slot in own.items())
            return
        is_typed = self.resolver.catalogue.type_of(name) is not None
        index = self.resolver.index_of(name)
        unnamed = [each for each in own if each not in named]
        is_long = index is not None and index.is_long
        most = MOST_TRIED if not is_long else MOST_TRIED_IN_LONG_LIST if unnamed or not own else 0
        near = (each for each in scores.likeliest(number, most) if _may_stand_beside(each, named))
        spelt = (each for each, letters in scores.spelt.items() if letters in index.whole_names) if index else ()
        for first, stop in dict.fromkeys([*own, *near, *spelt]):
            if frame.issuperset(range(first, stop)):
                continue
            span = tidy(tagged.text, tagged.units[first].start, tagged.units[stop - 1].end, self.marked_words)
            if span is None or (is_typed and _cuts_a_number(tagged.text, *span)):
                continue
            words = tagged.text[span[0] : span[1]]
            found = self.resolver.resolve(name, words, self.now, IN_A_SENTENCE if (first, stop) in own else ANY_STRETCH)
            is_small_word = words.lower() in self.resolver.language.words["function_words"]
            if is_small_word and found.unbounded is None and not (found.entry and found.is_exact):
                continue  # "my" is no misheard "mom"
            if is_typed and found.entry and own and not any(first < end and start < stop for start, end in own):
                continue  # in "increase it by 20", the word is no second value
            if found.unbounded is not None or found.entry or found.tied or (first, stop) in own:
                slot = found.as_slot(name, tagged.text, Place(*span), scores.least_probability(number, first, stop))
                gain = scores.gain(number, first, stop)
                yield _Option(first, stop, max(gain, 0.01) if found.is_free else gain + found.evidence, slot)


def _frame(scores: StretchScores, facts: IntentFacts | None) -> set[int]:
    """The units that are in none of the tagger's slots, and mostly in none in the intent's rows either."""
    tagged, words = scores.tagged, facts.frame_words if facts else ()
    framing = {at for at, unit in enumerate(tagged.units) if tagged.text[unit.start : unit.end].lower() in words}
    return framing.difference(*(range(*scores.units_of(slot)) for slot in tagged.slots))


def _is_inside(slot: FoundSlot, other: FreeSlot) -> bool:
    words = other.words[: slot.start - other.start] + other.words[slot.end - other.start :]
    return other.place.holds(slot.place) and any(map(str.isalnum, words))


def _may_stand_beside(stretch: Stretch, named: Sequence[Stretch]) -> bool:
    """Words that are only near a value may lengthen one of the tagger's whole names, but neither cut nor join them."""
    first, stop = stretch
    touched = [(start, end) for start, end in named if first < end and start < stop]
    return not touched[1:] and all(first <= start and end <= stop for start, end in touched)


def _cuts_a_number(text: str, start: int, end: int) -> bool:
    """The "20" of "20:15" is a time too, but the wrong one."""
    edges = (text[max(start - 2, 0) : start + 1], text[end - 1 : end + 2])
    return any(re.fullmatch(r"\d[:.,]\d", edge) for edge in edges)
