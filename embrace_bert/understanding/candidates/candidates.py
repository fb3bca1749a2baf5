"""A part with its slots resolved: all that a check may look at."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from embrace_bert.models.spans import tidy
from embrace_bert.understanding.candidates import grouping
from embrace_bert.understanding.candidates.hypotheses import best_of_hypotheses
from embrace_bert.understanding.candidates.resolver import Resolver
from embrace_bert.understanding.candidates.tagging import Retagger
from embrace_bert.understanding.cuts import Cut, find_cuts
from embrace_bert.understanding.knowledge import IntentFacts, Knowledge
from embrace_bert.understanding.part import Part
from embrace_bert.understanding.readings import Reading
from embrace_bert.understanding.roles import Doubt
from embrace_bert.understanding.slots import FoundSlot, FreeSlot, Place, ResolvedSlot, UnresolvedSlot
from embrace_bert.understanding.wording import Wording
from embrace_core.languages import Language


@dataclass(frozen=True)
class Candidates:
    """Every place here counts from the start of `text`. `slip` is the part as it stood before a correction."""

    part: Part
    reading: Reading
    slots: tuple[FoundSlot, ...]
    knowledge: Knowledge
    resolver: Resolver
    slip: "Candidates | None" = None

    @property
    def text(self) -> str:
        return self.reading.text

    @property
    def everything(self) -> Place:
        return Place(0, len(self.text))

    @property
    def language(self) -> Language:
        return self.resolver.language

    @property
    def facts(self) -> IntentFacts | None:
        """What the likeliest intent's training rows show. None for a checkpoint of version 1."""
        return self.knowledge.facts_of(self.reading.label)

    @cached_property
    def wording(self) -> Wording:
        return Wording.of(self.text, (slot.place for slot in self.slots if not isinstance(slot, UnresolvedSlot)))

    @cached_property
    def names(self) -> list[ResolvedSlot]:
        """The slots that are an entry of a list."""
        return [slot for slot in self.slots if isinstance(slot, ResolvedSlot) and self.resolver.index_of(slot.name)]

    @cached_property
    def doubt(self) -> Doubt | None:
        """The words of a value are for its list or its type to judge, if the intent has a use for it."""
        judged = [slot.place for slot in self.slots if not isinstance(slot, FreeSlot) and _is_own(slot, self.facts)]
        return self.reading.roles.doubt(judged, self.facts.roles if self.facts else ()) if self.reading.roles else None

    @cached_property
    def left_out(self) -> FreeSlot | None:
        """The word that the tagger most wants in a slot with values, and that is in none: "Smith", after "John"."""
        small, found = self.language.words["function_words"], []
        for slot in self.reading.tagged[0].slots if self.reading.tagged else ():
            if self.resolver.catalogue.of(slot.name) and _is_own(slot, self.facts):
                words = (word for word in re.finditer(r"\w+", slot.words) if word[0].lower() not in small)
                places = (Place(slot.start + word.start(), slot.start + word.end()) for word in words)
                free = (place for place in places if not any(each.place.holds(place) for each in self.slots))
                found += [slot.moved(place, self.text) for place in free if not self.reading.is_harmless(place)]
        return max(found, key=lambda word: word.score, default=None)

    @cached_property
    def has_deciding_word(self) -> bool:
        """Whether it has one of the words that tell its intent from the others."""
        deciding = self.facts.deciding_words if self.facts else ()
        return not set(deciding).isdisjoint(self.language.say(self.text).split())

    @property
    def lacks_deciding_word(self) -> bool:
        """Neither holds for an intent that has no such words."""
        return bool(self.facts and self.facts.deciding_words) and not self.has_deciding_word

    @cached_property
    def kept_slots(self) -> tuple[FoundSlot, ...]:
        """Those that a command would have."""
        return grouping.each_value_once(self.slots, self.facts)

    @cached_property
    def objects(self) -> tuple[FoundSlot, ...]:
        """The lamp and the fan in "turn off the lamp and the fan", each of which gets a command. Mostly none."""
        return grouping.listed_objects(self.text, self.kept_slots, self.facts, self.language)

    @cached_property
    def cuts(self) -> list[Cut]:
        """Where another request may begin. That is not between two of the objects, nor beside a mere remark."""
        cuts = [cut for cut in find_cuts(self.text, self.slots, self.language) if not self._parts_off_a_remark(cut)]
        if not cuts or not self.objects:
            return cuts
        return [cut for cut in cuts if not self.objects[0].start < cut.start < self.objects[-1].end]

    def _parts_off_a_remark(self, cut: Cut) -> bool:
        sides = (tidy(self.text, 0, cut.start), tidy(self.text, cut.end, len(self.text)))
        return any(side and self.reading.is_harmless(Place(*side)) for side in sides)


def _is_own(slot: FoundSlot, facts: IntentFacts | None) -> bool:
    return facts is None or slot.name in facts.slots


def _to_the_point(slots: Sequence[FoundSlot], reading: Reading, facts: IntentFacts | None) -> list[FoundSlot]:
    """Without words that neither are a value nor have a use, and values in harmless remarks.

    Their roles still count.
    """
    if reading.roles is None and facts and facts.needs_a_slot:
        return list(slots)
    useful = [slot for slot in slots if not isinstance(slot, UnresolvedSlot) or _is_own(slot, facts)]
    return [slot for slot in useful if isinstance(slot, FreeSlot) or not reading.is_harmless(slot.place)]


def find_slots(reading: Reading, facts: IntentFacts | None, retagger: Retagger) -> tuple[FoundSlot, ...]:
    """The slots on which the tagger, the catalogue and the recogniser's hypotheses agree most."""
    if not reading.tagged:
        return ()
    if not any(map(retagger.resolver.catalogue.of, retagger.slot_names)):
        return reading.tagged[0].slots
    taggings = [retagger(tagged, facts) for tagged in reading.tagged]
    return tuple(_to_the_point(best_of_hypotheses(taggings, retagger.resolver), reading, facts))
