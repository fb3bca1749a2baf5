"""From what earlier turns left and what this one said, to commands or to the next question."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from math import prod
from typing import NamedTuple

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.candidates.naming import told_apart
from embrace_bert.understanding.candidates.resolver import Resolver
from embrace_bert.understanding.checks.objection import Objection, quote
from embrace_bert.understanding.conversation import questions
from embrace_bert.understanding.conversation.context import MOST_KEPT, Draft, Waiting
from embrace_bert.understanding.decision import Act, Decision, declined_for
from embrace_bert.understanding.knowledge import IntentFacts
from embrace_bert.understanding.prediction import as_text
from embrace_bert.understanding.slots import FoundSlot, FreeSlot, ResolvedSlot, UnresolvedSlot, as_span
from embrace_core.rows import Command, Json, Span
from embrace_core.slot_values import Entry


class Outcome(NamedTuple):
    """`said` are this utterance's slots, where the conversation read them anew. `senses` go with an act's commands.

    With `adds_a_thing`, the turn before still counts for "them".
    """

    decision: Decision
    waiting: Waiting | None = None
    said: Sequence[FoundSlot] | None = None
    senses: Sequence[str] = ()
    adds_a_thing: bool = False


@dataclass(frozen=True)
class Attempt:
    """`said` count from the start of the request's text, and replace the draft's slots of their names.

    An application that named the intent itself keeps the other slots too, so `needs_all` is then false.
    """

    request: Candidates
    draft: Draft
    said: Sequence[FoundSlot] = ()
    later: tuple[str, ...] = ()
    before: tuple[Draft, ...] = ()
    after: tuple[Draft, ...] = ()
    needs_all: bool = True

    @property
    def facts(self) -> IntentFacts | None:
        return self.request.knowledge.facts_of(self.draft.sense)

    @property
    def resolver(self) -> Resolver:
        return resolver_for(self.draft, self.request)

    def outcome(self, threshold: float, sure: Sequence[FoundSlot] = ()) -> Outcome:
        """The slots in `sure` have been judged already."""
        doubts = [slot for slot in self.said if slot not in sure and self._is_in_doubt(slot, threshold)]
        if doubts:
            return self._about(doubts)
        names = {*(name for name, _ in self.draft.slots), *(slot.name for slot in self.said)}
        later = [name for name in self.later if name not in names]
        lacking, needs_all = self.facts.lacking(names) if self.facts and self.needs_all else ([], False)
        if later or lacking:
            return replace(self, later=tuple(later[1:])).asking(later[:1] or (lacking[:1] if needs_all else lacking))
        own = self._command(self.draft.without(*(slot.name for slot in self.said)), self.said)
        commands = [*map(self._command, self.before), own, *map(self._command, self.after)]
        return Outcome(Act(commands), None, self.said, [each.sense for each in (*self.before, self.draft, *self.after)])

    def asking(self, slots: Sequence[str]) -> Outcome:
        """For any one of these slots."""
        wanted = " or ".join(f'"{name}"' for name in slots)
        objection = Objection("unresolved", self.request.everything, f"A value for {wanted} is still needed.")
        question = questions.for_slot(slots[0], self.resolver)
        return self._waiting("missing_slot", objection, Waiting(self.draft, question, tuple(slots)), self.said)

    def choosing(self, slot: str, entries: Sequence[Entry], words: str, objection: Objection) -> Outcome:
        entries = entries[:MOST_KEPT]
        question = questions.for_choice(slot, told_apart(entries), words, self.resolver.language)
        if question["options"] == [entry.id for entry in entries] != [entry.names[0] for entry in entries]:
            question["text"] = questions.which(words, self.resolver.language)  # an id is nothing to read out
        waiting = Waiting(self.draft.without(slot), question, (slot,), tuple(entry.id for entry in entries))
        return self._waiting("tie", objection, waiting, [each for each in self.said if each.name != slot])

    def confirming(self, words: str, objection: Objection, check: str, doubted: str = "") -> Outcome:
        question = questions.for_yes_or_no(words, self.resolver.language)
        return self._waiting(check, objection, Waiting(self.draft, question, doubted=doubted), self.said)

    def _is_in_doubt(self, slot: FoundSlot, threshold: float) -> bool:
        if isinstance(slot, ResolvedSlot):
            return slot.score < threshold or self.request.lacks_year(slot)
        return isinstance(slot, UnresolvedSlot)

    def _about(self, doubts: Sequence[FoundSlot]) -> Outcome:
        """The first is asked about now, and the others later."""
        slot, words = doubts[0], quote(self.request.text, doubts[0].place)
        others = [each for each in self.said if each not in doubts]
        rest = replace(self, said=others, later=(*(each.name for each in doubts[1:]), *self.later))
        rest = replace(rest, draft=self.draft.without(*(each.name for each in doubts)))
        if isinstance(slot, UnresolvedSlot) and slot.tied:
            objection = Objection("unresolved", slot.place, f"{words} could be one of several.")
            found = rest.choosing(slot.name, self._tied(slot), slot.words, objection)
        elif (offered := self._offered(slot)) is not None:
            name = offered.entry.names[0] if offered.entry else as_text(offered.value)
            objection = Objection("unresolved", slot.place, f"{words} may be {name}, but that is not sure.")
            found = replace(rest, said=[*others, replace(offered, score=1.0)]).confirming(
                name, objection, "value", slot.name
            )
        else:
            needs_year = self.request.lacks_year(slot)
            message = f"{words} lacks its year." if needs_year else f'{words} is no value of "{slot.name}".'
            waiting = Waiting(rest.draft, questions.for_slot(slot.name, self.resolver, needs_year), (slot.name,))
            waiting = waiting._replace(yearless=slot.words if needs_year else "")
            is_ruled_out = isinstance(slot, UnresolvedSlot) and slot.ruled_out
            check = "no_year" if needs_year else "ruled_out" if is_ruled_out else "unknown_value"
            found = rest._waiting(check, Objection("unresolved", slot.place, message), waiting, others)
        return found._replace(said=self.said)

    def _tied(self, slot: UnresolvedSlot) -> Sequence[Entry]:
        """All of them, where the slot shows only the first few."""
        index = self.resolver.index_of(slot.name)
        if len(slot.tied) < questions.MOST_ALTERNATIVES or index is None:
            return slot.tied
        conditions = self.facts.conditions_on(slot.name, index.listed) if self.facts else []
        return [*slot.tied, *(each for each in index.tied(slot.heard, conditions) if each not in slot.tied)]

    def _offered(self, slot: FoundSlot) -> ResolvedSlot | None:
        """What may be meant, though it is too far to act on."""
        if isinstance(slot, ResolvedSlot):
            return None if self.request.lacks_year(slot) else slot
        index = self.resolver.index_of(slot.name)
        if index is None or not isinstance(slot, UnresolvedSlot) or slot.ruled_out:
            return None
        entry = index.nearest(slot.heard, self.facts.conditions_on(slot.name, index.listed) if self.facts else [])
        return entry and ResolvedSlot(slot.name, *slot.place, slot.words, slot.score, entry.value, (), entry)

    def _waiting(self, check: str, objection: Objection, waiting: Waiting, said: Sequence[FoundSlot]) -> Outcome:
        kept = waiting.draft.without(*(slot.name for slot in said))
        draft = kept._replace(score=self._score(kept, said), slots=(*kept.slots, *map(_as_kept, said)))
        waiting = waiting._replace(
            draft=draft, later=self.later, before=self.before, after=self.after, needs_all=self.needs_all
        )
        return Outcome(declined_for(self.request, check, objection), waiting, self.said)

    def _score(self, draft: Draft, said: Sequence[FoundSlot]) -> float:
        return draft.score * prod(slot.score for slot in said if isinstance(slot, ResolvedSlot))

    def _command(self, draft: Draft, said: Sequence[FoundSlot] = ()) -> Command:
        """A slot of an earlier turn has no words here, like one that a template fixes."""
        part, score = self.request.part, self._score(draft, said)
        spoken = [as_span(slot.moved(part.in_utterance(slot.place), part.utterance)) for slot in said]
        at = part.place.end
        kept: list[Span] = [
            {"name": name, "start": at, "end": at, "value": "", "score": score, "resolved": deepcopy(value)}
            for name, value in draft.slots
        ]
        return {"label": draft.label, "score": score, "slots": spoken + kept}


def _as_kept(slot: FoundSlot) -> tuple[str, Json]:
    return slot.name, slot.words if isinstance(slot, FreeSlot | UnresolvedSlot) else slot.value


def resolver_for(draft: Draft, request: Candidates) -> Resolver:
    facts = request.knowledge.facts_of(draft.sense)
    return request.every_list.using(facts.sense.lists if facts else {})
