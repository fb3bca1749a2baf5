"""A part with its slots resolved: all that a check may look at."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from embrace_bert.models.spans import tidy
from embrace_bert.understanding.candidates import grouping
from embrace_bert.understanding.candidates.finding import is_own
from embrace_bert.understanding.candidates.narrowing import entry_called
from embrace_bert.understanding.candidates.resolver import Resolver
from embrace_bert.understanding.candidates.tagging import Retagger
from embrace_bert.understanding.cuts import Cut, find_cuts
from embrace_bert.understanding.knowledge import IntentFacts, Knowledge
from embrace_bert.understanding.part import Part
from embrace_bert.understanding.readings import Reading
from embrace_bert.understanding.roles import Doubt
from embrace_bert.understanding.slots import FoundSlot, FreeSlot, Place, ResolvedSlot, UnresolvedSlot, value_of
from embrace_bert.understanding.wording import Wording
from embrace_core.catalogue import Catalogue
from embrace_core.languages import Language
from embrace_core.roles import THING
from embrace_core.rows import Json, Value
from embrace_core.senses import Sense


@dataclass(frozen=True)
class Candidates:
    """Every place here counts from the start of `text`. `slip` is the part as it stood before a correction.

    `resolver` has the lists that this sense takes, and `every_list` has them under their own keys.
    """

    part: Part
    reading: Reading
    slots: tuple[FoundSlot, ...]
    knowledge: Knowledge
    sense: str
    near: Mapping[str, Value]
    retagger: Retagger
    every_list: Resolver
    slip: "Candidates | None" = None

    @property
    def resolver(self) -> Resolver:
        return self.retagger.resolver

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
        return self.knowledge.facts_of(self.sense)

    @property
    def trained(self) -> Catalogue:
        """The values that this sense was trained on."""
        return self.knowledge.catalogue.using(self.facts.sense.lists if self.facts else {})

    @cached_property
    def fitting_senses(self) -> set[str]:
        """Those that give this very command, and those that cannot be meant, as they take no such entries."""
        said, own = {slot.name for slot in self.slots}, self.facts

        def fits(facts: IntentFacts | None) -> bool:
            if facts is None or own is None or facts.sense.does_as(own.sense, said):
                return True
            entries = [(slot.name, slot.entry) for slot in self.names if slot.entry]
            return not all(each.holds(entry) for name, entry in entries for each in facts.sense.conditions_on(name))

        return {each.sense for each in self.reading.opinions if fits(self.knowledge.facts_of(each.sense))}

    @cached_property
    def unsaid(self) -> dict[str, Json]:
        """The slots that no words stand for, with their values."""
        sense, found = self.facts.sense if self.facts else Sense(), {}
        for slot, key in sense.from_near.items():
            if key in self.near:
                entry = entry_called(slot, self.near[key], self.resolver)
                found[slot] = entry.value if entry else self.near[key]
        said = {slot.name for slot in self.slots}
        return {slot: value for slot, value in {**found, **sense.fixed}.items() if slot not in said}

    @cached_property
    def wording(self) -> Wording:
        return Wording.of(self.text, (slot.place for slot in self.slots if not isinstance(slot, UnresolvedSlot)))

    @cached_property
    def names(self) -> list[ResolvedSlot]:
        """The slots that are an entry of a list."""
        return [slot for slot in self.slots if isinstance(slot, ResolvedSlot) and slot.entry]

    @cached_property
    def doubt(self) -> Doubt | None:
        """The words of a value are for its list or its type to judge, if the intent has a use for it."""
        valued = [slot for slot in self.slots if not isinstance(slot, FreeSlot)]
        judged = [slot.place for slot in valued if is_own(slot, self.facts, self.resolver.catalogue)]
        if not (roles := self.reading.roles):
            return None
        # In "the lights in the kitchen", the kitchen is no strange thing if they are the kitchen lights.
        for word in roles.words_with(THING):
            said = self.text[word.start : word.end].casefold()
            if any(slot.entry and said in slot.entry.words for slot in self.names):
                judged.append(word)
        return roles.doubt(judged, self.facts.roles if self.facts else ())

    @cached_property
    def left_out(self) -> FreeSlot | None:
        """The word that the tagger most wants in a slot with values, and that is in none: "Smith", after "John"."""
        small, found = self.language.words["function_words"], []
        for slot in self.reading.tagged[0].slots if self.reading.tagged else ():
            if self.resolver.catalogue.of(slot.name) and is_own(slot, self.facts, self.resolver.catalogue):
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

    def lacks_year(self, slot: FoundSlot) -> bool:
        needs_one = slot.name in self.knowledge.slots_with_years
        return needs_one and self.resolver.lacks_year(slot.name, slot.words, value_of(slot), self.retagger.now)

    @property
    def lacks_a_slot(self) -> bool:
        return bool(self.facts and self.facts.lacking(slot.name for slot in self.slots)[0])

    @cached_property
    def kept_slots(self) -> tuple[FoundSlot, ...]:
        """Those that a command would have."""
        return grouping.each_value_once(self.slots, self.facts)

    @cached_property
    def objects(self) -> tuple[FoundSlot, ...]:
        """The lamp and the fan in "turn off the lamp and the fan", each of which gets a command. Mostly none."""
        return grouping.listed_objects(self.text, self.kept_slots, self.facts, self.language, self.trained)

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
