"""The slots of an utterance that answers a question. It is read as what was asked for, over all the hypotheses."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.candidates.finding import find_slots
from embrace_bert.understanding.candidates.hypotheses import RANK_SHARE
from embrace_bert.understanding.candidates.letters import looks_spelt
from embrace_bert.understanding.candidates.narrowing import names_of
from embrace_bert.understanding.candidates.resolution import AS_AN_ANSWER, Directory
from embrace_bert.understanding.candidates.resolver import Resolver
from embrace_bert.understanding.conversation.completing import resolver_for
from embrace_bert.understanding.conversation.context import Draft
from embrace_bert.understanding.conversation.questions import as_words
from embrace_bert.understanding.conversation.replies import cores_of, correction_in, is_plain
from embrace_bert.understanding.conversation.typed_answers import typed_answer
from embrace_bert.understanding.knowledge import IntentFacts
from embrace_bert.understanding.slots import FoundSlot, Place, ResolvedSlot, UnresolvedSlot
from embrace_core.senses import Condition

LONGEST_ANSWER = 300  # characters


@dataclass(frozen=True)
class Answer:
    request: Candidates
    draft: Draft
    asked: Sequence[str]
    now: datetime
    yearless: str = ""  # a date of the turn before, whose year this may be

    @cached_property
    def resolver(self) -> Resolver:
        return resolver_for(self.draft, self.request)

    @cached_property
    def facts(self) -> IntentFacts:
        """Of the intent that is under way, which also takes what was asked for."""
        facts = self.request.knowledge.facts_of(self.draft.sense) or IntentFacts({})
        return replace(facts, slots=dict.fromkeys(self.asked, 1) | facts.slots, required_slots=[])

    @cached_property
    def slots(self) -> Sequence[FoundSlot]:
        """Empty where the utterance is no such answer."""
        if len(self.request.text) > LONGEST_ANSWER or self.request.reading.truncated:
            return ()
        resolved = [slot for slot in self.tagged if isinstance(slot, ResolvedSlot)]
        if len({slot.name for slot in resolved}) > 1:
            return self.tagged
        wholes = self._wholes
        best = max((each for each in wholes if isinstance(each, ResolvedSlot)), key=self._rank, default=None)
        others = [slot.score for slot in resolved if slot.name not in self.asked]
        if best and (best.entry is None or best.score >= max(others, default=0)):
            return [best]
        if others:
            return self.tagged
        return [slot for slot in wholes if isinstance(slot, UnresolvedSlot) and slot.tied][:1] or self.tagged

    @property
    def _wholes(self) -> list[FoundSlot]:
        """What reads as a time is not nearly a name, even if it is out of bounds."""
        found = [] if self.is_negated else [slot for slot in map(self._as_a_whole, self.asked) if slot is not None]
        typed = [slot for slot in found if self.resolver.catalogue.type_of(slot.name)]
        return [slot for slot in found if not typed or slot in typed or self._is_a_name(slot)]

    def _is_a_name(self, slot: FoundSlot) -> bool:
        index = self.resolver.index_of(slot.name)
        return index is not None and index.has_name(slot.words)

    @cached_property
    def tagged(self) -> Sequence[FoundSlot]:
        """As the tagger has it, if no other words say anything. The roles do not count, as it is no whole request."""
        request, retagger = self.request, replace(self.request.retagger, resolver=self.resolver)
        slots = find_slots(replace(request.reading, roles=None), self.facts, request.near, retagger)
        counts = Counter(slot.name for slot in slots)
        if not all(self.facts.has_use_for(name, self.resolver.catalogue) for name in counts):
            return ()
        if any(count > self.facts.slots.get(name, 1) for name, count in counts.items()):
            return ()
        remarks = [each for each in request.reading.harmless if re.search(r"[,.;!?] ?$", request.text[: each.start])]
        if correction_in(request.text, request.language) or not self._is_all(request.text, slots, remarks):
            return ()
        return [
            replace(each, score=1.0) if isinstance(each, ResolvedSlot) and not each.entry else each for each in slots
        ]

    def cores(self, text: str) -> list[Place]:
        """The longest first. Of "Jones, no, Novak", only what follows the correction."""
        language, sign = self.request.language, correction_in(text, self.request.language)
        start = sign.end if sign and not looks_spelt(text, language) else 0
        return [Place(each.start + start, each.end + start) for each in cores_of(text[start:], language, self._names)]

    @cached_property
    def _names(self) -> list[str]:
        """Of the slots, as in "my postcode is"."""
        names = [as_words(name) for name in self.asked]
        return [*names, *(word for name in names for word in name.split() if len(word) > 2)]

    @property
    def is_negated(self) -> bool:
        """ "Not Karen" is near enough to her name. But "no" may open a correction, and letters may spell anything."""
        text, language = self.request.text, self.request.language
        core = next(reversed(self.cores(text)), self.request.everything)
        words = re.findall(r"[\w']+", text[core.start : core.end].lower().replace("’", "'"))
        return not self.tagged and any(map(language.negates, words)) and not looks_spelt(text, language)

    def _rank(self, slot: FoundSlot) -> tuple[bool, float]:
        return any(each.name == slot.name for each in self.tagged), slot.score

    def _is_all(self, text: str, slots: Sequence[FoundSlot], remarks: Sequence[Place] = ()) -> bool:
        for start, end in (*(slot.place for slot in slots), *remarks):
            text = text[:start] + " " * (end - start) + text[end:]
        return is_plain(text, self.request.language, self._names)

    def _as_a_whole(self, name: str) -> FoundSlot | None:
        """All of it as one value of that slot, but for such as "it's" and "please"."""
        if not self._corrects_one_value(name):
            return None
        index, typed = self.resolver.index_of(name), None
        if self.resolver.catalogue.type_of(name):
            heard = [(each.text, self.cores(each.text)) for each in self.request.reading.tagged]
            needs_year = name in self.request.knowledge.slots_with_years
            typed = self._with_its_year(name) or typed_answer(name, heard, self.resolver, self.now, needs_year)
        return typed or (self._listed(name, index) if index else None)

    def _with_its_year(self, name: str) -> FoundSlot | None:
        core = next(reversed(self.cores(self.request.text)), None) if self.yearless else None
        if core is None:
            return None
        words = f"{self.yearless} {self.request.text[core.start : core.end]}"
        value = self.resolver.resolve(name, words, self.now).value
        return None if value is None else ResolvedSlot(name, *core, words, 1.0, value)

    def _corrects_one_value(self, name: str) -> bool:
        """In "Tuesday at three, no, four", what follows the correction is not all of the answer."""
        sign = correction_in(self.request.text, self.request.language)
        before = (slot for slot in self.request.reading.tagged[0].slots if sign and slot.end <= sign.start)
        return all(slot.name == name for slot in before)

    def _name_in(self, text: str, index: Directory) -> Place | None:
        """A whole name, or else all but the words round it. Those may be letters, where it is spelt."""
        cores = self.cores(text)
        if whole := next((each for each in cores if index.has_name(text[each.start : each.end])), None):
            return whole
        if index.has_codes or looks_spelt(text, self.request.language):
            return next(iter(cores), None)
        return next(reversed(cores), None)

    def _listed(self, name: str, index: Directory) -> FoundSlot | None:
        hypotheses, heard = self.request.reading.tagged, Counter[str]()
        places = [self._name_in(each.text, index) for each in hypotheses]
        for rank, (tagged, place) in enumerate(zip(hypotheses, places, strict=True)):
            heard.update({tagged.text[place.start : place.end]: RANK_SHARE**rank} if place else {})
        if places[0] is None:
            return None
        shares = tuple((words, share / heard.total()) for words, share in heard.items())
        found = self.resolver.look_up(name, shares, self._conditions(name, index), AS_AN_ANSWER)
        return None if found.is_free else found.as_slot(name, self.request.text, places[0], 0.0)

    def _conditions(self, name: str, index: Directory) -> list[Condition]:
        """What the intent takes, and what an earlier turn said of where it is."""
        narrowing = [
            Condition((slot,), names_of(slot, value, self.resolver), said=value)
            for slot, value in self.draft.slots
            if slot in index.listed.attribute_names and isinstance(value, str)
        ]
        return [*self.facts.conditions_on(name, index.listed), *narrowing]
