"""A part with its slots resolved: all that a check may look at."""

from dataclasses import dataclass
from functools import cached_property

from embrace_bert.understanding.candidates import grouping
from embrace_bert.understanding.candidates.hypotheses import best_of_hypotheses
from embrace_bert.understanding.candidates.resolver import Resolver
from embrace_bert.understanding.candidates.tagging import Retagger
from embrace_bert.understanding.cuts import Cut, find_cuts
from embrace_bert.understanding.knowledge import IntentFacts, Knowledge
from embrace_bert.understanding.part import Part
from embrace_bert.understanding.readings import Reading
from embrace_bert.understanding.slots import FoundSlot, Place, UnresolvedSlot
from embrace_bert.understanding.wording import Wording
from embrace_core.languages import Language


@dataclass(frozen=True)
class Candidates:
    """Every place here counts from the start of `text`."""

    part: Part
    reading: Reading
    slots: tuple[FoundSlot, ...]
    knowledge: Knowledge
    resolver: Resolver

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
        """Where another request may begin. That is not between two of the objects."""
        cuts = find_cuts(self.text, self.slots, self.language)
        if not cuts or not self.objects:
            return cuts
        return [cut for cut in cuts if not self.objects[0].start < cut.start < self.objects[-1].end]


def find_slots(reading: Reading, facts: IntentFacts | None, retagger: Retagger) -> tuple[FoundSlot, ...]:
    """The slots on which the tagger, the catalogue and the recogniser's hypotheses agree most."""
    if not reading.tagged:
        return ()
    if not any(map(retagger.resolver.catalogue.of, retagger.slot_names)):
        return reading.tagged[0].slots
    taggings = [retagger(tagged, facts) for tagged in reading.tagged]
    return best_of_hypotheses(taggings, retagger.resolver.language).slots
