"""One turn. In order: an answer to what was asked, a follow-up, the utterance by itself, and a question."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.checks.objection import Objection
from embrace_bert.understanding.conversation.answers import Answer
from embrace_bert.understanding.conversation.choices import chosen, place_in
from embrace_bert.understanding.conversation.completing import Attempt, Outcome
from embrace_bert.understanding.conversation.context import Context, Draft, Waiting
from embrace_bert.understanding.conversation.follow_ups import repeated_with_a_value
from embrace_bert.understanding.conversation.questions import as_a_request
from embrace_bert.understanding.conversation.replies import Reply, correction_in, reply_in
from embrace_bert.understanding.decision import Act, Decision, Decline, declined_for
from embrace_bert.understanding.slots import FoundSlot, Place, ResolvedSlot
from embrace_bert.understanding.weights import CONFIDENCE

MOST_REPEATS = 1  # of a question that got no answer


@dataclass(frozen=True)
class Turn:
    """`request` is the whole utterance, and `meant` is that without what was taken back."""

    request: Candidates
    meant: Candidates
    context: Context

    def outcome(self, alone: Decision, opened: Callable[[Decline], Outcome], threshold: float) -> Outcome:
        """`alone` is what the utterance would be with no turn before it, and `opened` asks about its decline."""
        waiting, last = self.context.waiting, self.context.last
        if waiting and self._reply:
            return self._after_a_reply(waiting, self._reply, threshold)
        if said := self._said(alone):
            return self._attempt(said).outcome(threshold)
        may_follow = last and not self._is_own_answer(alone)
        if may_follow and (found := repeated_with_a_value(self.request, last, self.request.retagger.now, threshold)):
            return found
        if isinstance(alone, Act) and self._is_own_answer(alone) and (sign := self._unmended()):
            objection = Objection("unsure", sign, "Something was corrected, and it is not clear what.")
            alone = declined_for(self.request, "unexplained", objection)
        if isinstance(alone, Act):
            return self._as_more_of_the_same(alone, threshold) or self._as_a_change_of_mind(alone) or Outcome(alone)
        found = opened(alone)
        is_passed_over = waiting and found.waiting is None and isinstance(found.decision, Decline)
        return self._again(waiting, alone) if waiting and is_passed_over else found

    @cached_property
    def _reply(self) -> Reply | None:
        """After "The left blind or the right blind?", "right" is no yes."""
        reply, waiting = reply_in(self.request.text, self.request.language), self.context.waiting
        choice = chosen(self._answer, waiting.among) if reply == "yes" and waiting and self._answer else None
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
        return (
            Answer(self.request, self._draft, self._asked, self.request.retagger.now)
            if self._asked and self._draft
            else None
        )

    def _is_own_answer(self, alone: Decision) -> bool:
        """Whether it is a command of the user's own intent for answers."""
        facts = self.meant.facts
        return isinstance(alone, Act) and len(alone.commands) == 1 and bool(facts and facts.answered_slots)

    def _unmended(self) -> Place | None:
        """The sign of a correction between two slots of an answer."""
        sign = (
            correction_in(self.meant.text, self.meant.language) if self._asked and self.meant is self.request else None
        )
        sides = {slot.end <= sign.start for slot in self.meant.slots} if sign else ()
        return sign if len(sides) == 2 else None

    def _said(self, alone: Decision) -> Sequence[FoundSlot]:
        """The slots of an answer. A new request wins, unless it is nothing but a value."""
        answer, waiting = self._answer, self.context.waiting
        if answer is None or self._reply:
            return ()
        choice = chosen(answer, waiting.among) if waiting and waiting.among else None
        words = (self.request.text[slice(*core)] for core in answer.cores(self.request.text)[-1:])
        if waiting and waiting.among and not choice and any(place_in(each, self.request.language) for each in words):
            return ()  # there is no such option, and "the sixth" is no name
        if isinstance(alone, Act) and not self._is_own_answer(alone) and not answer.tagged:
            is_a_value = isinstance(choice, ResolvedSlot) and choice.score >= alone.commands[0]["score"]
            return [choice] if choice and is_a_value and not alone.commands[0]["slots"] else ()
        if isinstance(choice, ResolvedSlot) or (
            choice and not any(isinstance(each, ResolvedSlot) for each in answer.slots)
        ):
            return [choice] if choice else []
        if (
            isinstance(alone, Act)
            and not answer.tagged
            and not all(isinstance(each, ResolvedSlot) for each in answer.slots)
        ):
            return ()
        return answer.slots

    def _attempt(self, said: Sequence[FoundSlot]) -> Attempt:
        waiting, draft = self.context.waiting, self._draft or Draft(None, "", 1.0)
        if waiting is None:
            return Attempt(self.request, draft, said, needs_all=False)
        # An answer that gives another slot corrects that, and the question stands.
        is_open = waiting.asked and not any(slot.name in waiting.asked for slot in said)
        later = (*(waiting.asked[:1] if is_open and waiting.question["text"] else ()), *waiting.later)
        kept = draft.without(waiting.doubted) if said else draft
        return Attempt(self.request, kept, said, later, waiting.before, waiting.after, bool(waiting.question["text"]))

    def _as_more_of_the_same(self, alone: Act, threshold: float) -> Outcome | None:
        """A whole sentence of the intent that is under way, or of the user's own for answers, adds its slots."""
        draft, request = self._draft, self.meant
        if draft is None or not (self.context.waiting or self.context.label) or len(alone.commands) > 1:
            return None
        facts = request.knowledge.facts_of(draft.sense)
        is_taken = facts and all(
            facts.has_use_for(slot.name, request.resolver.catalogue) for slot in request.kept_slots
        )
        if not (self._is_own_answer(alone) and is_taken and request.kept_slots):
            return None
        attempt = replace(self._attempt(request.kept_slots), request=request)
        return attempt.outcome(threshold, request.kept_slots)._replace(said=None)

    def _as_a_change_of_mind(self, alone: Act) -> Outcome | None:
        """A sentence that gives just what was asked for may be a wordy answer, and only seem another request."""
        request, (command, *others) = self.meant, alone.commands
        names = {slot.name for slot in request.kept_slots}
        is_another = self.context.label not in (None, command["label"]) and not self._is_own_answer(alone)
        if others or not is_another or not names or not names.issubset(self._asked) or request.has_deciding_word:
            return None
        objection = Objection("unsure", request.everything, "This may be an answer, and no new request.")
        attempt = Attempt(request, Draft.of(command, request.sense))
        return attempt.confirming(as_a_request(command["label"], request.kept_slots), objection, CONFIDENCE)._replace(
            said=None
        )

    def _after_a_reply(self, waiting: Waiting, reply: Reply, threshold: float) -> Outcome:
        attempt = self._attempt(())
        if reply == "yes" and not waiting.asked:
            return attempt.outcome(threshold)
        if reply == "yes":
            objection = Objection("unresolved", self.request.everything, "A yes does not answer the question.")
            return self._again(waiting, declined_for(self.request, "missing_slot", objection))
        if reply == "no" and (slot := waiting.doubted or (waiting.asked[0] if waiting.among else "")):
            return replace(attempt, draft=waiting.draft.without(slot), later=waiting.later).asking([slot])
        objection = Objection("negated", self.request.everything, "The request was taken back.")
        return Outcome(declined_for(self.request, "negation", objection), said=())

    def _again(self, waiting: Waiting, decline: Decline) -> Outcome:
        """A yes or a no counts only at once, as a later one may answer something else."""
        is_kept = waiting.asked and waiting.question["text"] and waiting.repeats < MOST_REPEATS
        is_kept = is_kept and decline.declined != "negated"
        return Outcome(decline, waiting._replace(repeats=waiting.repeats + 1) if is_kept else None)
