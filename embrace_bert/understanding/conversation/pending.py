"""An utterance that follows a question, ours or the application's: whether it answers, and what comes of that."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.checks.objection import Objection, quote
from embrace_bert.understanding.conversation.answers import Answer
from embrace_bert.understanding.conversation.choices import chosen, place_in
from embrace_bert.understanding.conversation.completing import Attempt, Outcome
from embrace_bert.understanding.conversation.context import Context, Draft, Waiting
from embrace_bert.understanding.conversation.questions import as_a_request
from embrace_bert.understanding.conversation.replies import (
    Reply,
    correction_in,
    is_hedged,
    is_only_a_sound,
    negation_in,
    reply_in,
)
from embrace_bert.understanding.decision import Act, Decision, Decline, declined_for
from embrace_bert.understanding.slots import FoundSlot, ResolvedSlot
from embrace_bert.understanding.weights import CONFIDENCE

MOST_REPEATS = 1  # of a question that got no answer


@dataclass(frozen=True)
class Pending:
    """`request` is the whole utterance, and `meant` is that without what was taken back."""

    request: Candidates
    meant: Candidates
    context: Context

    def answered(self, alone: Decision, threshold: float) -> Outcome | None:
        """By a reply or a value. `alone` is what the utterance would be with no turn before it."""
        if self.context.waiting and self._reply:
            return self._after_a_reply(self.context.waiting, self._reply, threshold)
        if self._asked and self._reply == "hold_on":
            return Outcome(self._no_answer(), said=())
        said = self._said(alone)
        is_sure = all(isinstance(each, ResolvedSlot) and each.score >= threshold for each in said)
        if not is_sure and self.context.waiting and self._has_anothers_word(self.context.waiting.draft):
            return None  # "I meant lock" does not nearly name the back door
        return self._attempt(list(map(self._as_sure_as_said, said))).outcome(threshold) if said else None

    def answered_in_full(self, alone: Act, threshold: float) -> Outcome | None:
        """By what the model takes for a command."""
        if not self.is_own_answer(alone):
            return self._as_a_change_of_mind(alone)
        if objection := self._objection_to_its_values():
            decline = declined_for(self.request, "unexplained", objection)
            return self.again(decline) if self.context.waiting else Outcome(decline)
        return self._as_more_of_the_same(threshold)

    def again(self, decline: Decline) -> Outcome:
        """A yes or a no counts only at once, as a later one may answer something else."""
        waiting = self.context.waiting
        if waiting and waiting.asked and waiting.question["text"] and waiting.repeats < MOST_REPEATS:
            is_kept = decline.declined != "negated" and not self._may_want_another_intent(waiting.draft)
            return Outcome(decline, waiting._replace(repeats=waiting.repeats + 1) if is_kept else None)
        return Outcome(decline)

    def is_own_answer(self, alone: Decision) -> bool:
        """Whether it is a command of the user's own intent for answers."""
        facts = self.meant.facts
        return isinstance(alone, Act) and len(alone.commands) == 1 and bool(facts and facts.answered_slots)

    @cached_property
    def _reply(self) -> Reply | None:
        """After "The left blind or the right blind?", "right" is no yes."""
        reply = reply_in(self.request.text, self.request.language)
        choice = self._choice if reply == "yes" else None
        names = " ".join(choice.entry.names) if isinstance(choice, ResolvedSlot) and choice.entry else ""
        return None if choice and choice.words.lower() in names.lower().split() else reply

    @cached_property
    def _asked(self) -> Sequence[str]:
        """After a yes-or-no question about a value, another value corrects it."""
        waiting, known = self.context.waiting, self.request.retagger.slot_names
        asked = self.context.asked or ((waiting.doubted,) if waiting and waiting.doubted else ())
        return [name for name in asked if name in known]

    @cached_property
    def _draft(self) -> Draft | None:
        """The command that is under way. With no `label`, it is the one intent that such an answer belongs to."""
        context, knowledge, reading = self.context, self.request.knowledge, self.request.reading
        if context.waiting:
            return context.waiting.draft
        if context.label is not None or reading.label is None:
            return Draft(context.label, context.label or "", 1.0)
        asked = set(self._asked)
        for_answers = [sense for sense, facts in knowledge.intents.items() if asked & set(facts.answered_slots)]
        taking = for_answers or [sense for sense, facts in knowledge.intents.items() if asked & facts.slots.keys()]
        sense = self.request.sense if self.request.sense in for_answers else taking[0] if len(taking) == 1 else None
        return None if sense is None else Draft(knowledge.label_of(sense), sense, 1.0)

    @cached_property
    def _answer(self) -> Answer | None:
        now, yearless = self.request.retagger.now, self.context.waiting.yearless if self.context.waiting else ""
        return Answer(self.request, self._draft, self._asked, now, yearless) if self._asked and self._draft else None

    @cached_property
    def _choice(self) -> FoundSlot | None:
        waiting = self.context.waiting
        return chosen(self._answer, waiting) if self._answer and waiting and waiting.among else None

    def _said(self, alone: Decision) -> Sequence[FoundSlot]:
        """The slots of an answer. A new request wins, unless it is nothing but a value."""
        if self._answer is None or self._reply or is_only_a_sound(self.request.text, self.request.language):
            return ()
        answer, waiting, choice, text = self._answer, self.context.waiting, self._choice, self.request.text
        is_a_place = any(place_in(text[slice(*core)], self.request.language) for core in answer.cores(text)[-1:])
        if waiting and waiting.among and is_a_place:
            return [choice] if choice else ()  # "the sixth" is no name
        if isinstance(alone, Act) and not self.is_own_answer(alone) and not answer.tagged:
            is_a_value = isinstance(choice, ResolvedSlot) and choice.score >= alone.commands[0]["score"]
            return [choice] if choice and is_a_value and not alone.commands[0]["slots"] else ()
        resolved = [each for each in answer.slots if isinstance(each, ResolvedSlot)]
        if choice and (isinstance(choice, ResolvedSlot) or not resolved):
            return [choice]
        return (
            () if isinstance(alone, Act) and not answer.tagged and len(resolved) < len(answer.slots) else answer.slots
        )

    def _as_sure_as_said(self, slot: FoundSlot) -> FoundSlot:
        """An answer to our own question is acted on at once. So a name is offered back first where it may be other
        talk: if it is hedged, as in "maybe Ann" and "hello Ann", or comes late and was no option."""
        waiting = self.context.waiting
        if not (waiting and waiting.question["text"] and isinstance(slot, ResolvedSlot) and slot.entry):
            return slot
        is_astray = waiting.repeats and waiting.among and slot.entry.id not in waiting.among
        return (
            replace(slot, score=0.0)
            if is_astray or is_hedged(self.request.text, slot.place, self.request.language)
            else slot
        )

    def _attempt(self, said: Sequence[FoundSlot]) -> Attempt:
        waiting, draft = self.context.waiting, self._draft or Draft(None, "", 1.0)
        if waiting is None:
            return Attempt(self.request, draft, said, needs_all=False)
        # An answer that gives another slot corrects that, and the question stands.
        is_open = waiting.asked and not any(slot.name in waiting.asked for slot in said)
        later = (*(waiting.asked[:1] if is_open and waiting.question["text"] else ()), *waiting.later)
        kept = draft.without(waiting.doubted) if said else draft
        return Attempt(self.request, kept, said, later, waiting.before, waiting.after, waiting.needs_all)

    def _objection_to_its_values(self) -> Objection | None:
        """Rows of an intent for answers open with "no", so the checks let "not Tuesday" pass."""
        request = self.meant
        if not self._asked or not request.slots:
            return None
        if place := negation_in(request.text, [slot.place for slot in request.slots], request.language):
            return Objection("unsure", self.request.everything, f"{quote(request.text, place)} may rule it out.")
        sign = correction_in(request.text, request.language) if request is self.request else None
        if sign and len({slot.end <= sign.start for slot in request.slots}) == 2:
            return Objection("unsure", sign, "Something was corrected, and it is not clear what.")
        return None

    def _as_more_of_the_same(self, threshold: float) -> Outcome | None:
        """A sentence of the user's own intent for answers adds its slots to what is under way."""
        draft, request = self._draft, self.meant
        facts = (
            request.knowledge.facts_of(draft.sense) if draft and (self.context.waiting or self.context.label) else None
        )
        slots = request.kept_slots
        if (
            not facts
            or not slots
            or not all(facts.has_use_for(each.name, request.resolver.catalogue) for each in slots)
        ):
            return None
        return replace(self._attempt(slots), request=request).outcome(threshold, slots)._replace(said=None)

    def _as_a_change_of_mind(self, alone: Act) -> Outcome | None:
        """A sentence that gives just what was asked for may be a wordy answer, and only seem another request."""
        request, (command, *others) = self.meant, alone.commands
        names = {slot.name for slot in request.kept_slots}
        is_another = self.context.label not in (None, command["label"])
        if others or not is_another or not names or not names.issubset(self._asked) or request.has_deciding_word:
            return None
        objection = Objection("unsure", request.everything, "This may be an answer, and no new request.")
        attempt, words = (
            Attempt(request, Draft.of(command, request.sense)),
            as_a_request(command["label"], request.kept_slots),
        )
        return attempt.confirming(words, objection, CONFIDENCE)._replace(said=None)

    def _may_want_another_intent(self, draft: Draft) -> bool:
        """As "no, lock it" does, even where that is declined."""
        first_word = re.split(r"[,. ]", self.request.text.strip())[0]
        is_its_own = self.request.sense != draft.sense and self.request.has_deciding_word
        return reply_in(first_word, self.request.language) == "no" or is_its_own or self._has_anothers_word(draft)

    def _has_anothers_word(self, draft: Draft) -> bool:
        knowledge, language = self.request.knowledge, self.request.language
        own = facts.deciding_words if (facts := knowledge.facts_of(draft.sense)) else []
        others = knowledge.deciding_words - {*own, *language.words["function_words"]}
        return not others.isdisjoint(language.say(self.request.text).split())

    def _no_answer(self) -> Decline:
        objection = Objection("unresolved", self.request.everything, "That does not answer the question.")
        return declined_for(self.request, "missing_slot", objection)

    def _after_a_reply(self, waiting: Waiting, reply: Reply, threshold: float) -> Outcome:
        attempt = self._attempt(())
        if reply == "yes" and not waiting.asked:
            return attempt.outcome(threshold)
        if reply == "hold_on" and waiting.question["text"]:
            return Outcome(self._no_answer(), waiting, said=())
        if reply in ("yes", "hold_on"):
            return self.again(self._no_answer())
        if reply == "no" and (slot := waiting.doubted or (waiting.asked[0] if waiting.among else "")):
            return replace(attempt, draft=waiting.draft.without(slot), later=waiting.later).asking([slot])
        objection = Objection("negated", self.request.everything, "The request was taken back.")
        return Outcome(declined_for(self.request, "negation", objection), said=())
