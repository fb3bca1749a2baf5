"""One turn. In order: an answer to what was asked, a follow-up, the utterance by itself, and a question."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.conversation.completing import Outcome
from embrace_bert.understanding.conversation.context import Context, Draft
from embrace_bert.understanding.conversation.follow_ups import repeated_with_a_value
from embrace_bert.understanding.conversation.pending import Pending
from embrace_bert.understanding.conversation.pronouns import with_an_optional_thing
from embrace_bert.understanding.decision import Act, Decision, Decline
from embrace_core.languages.conversation_words import conversation_words

LONGEST_REMARK = 4  # words


@dataclass(frozen=True)
class Turn:
    """`request` is the whole utterance, and `meant` is that without what was taken back."""

    request: Candidates
    meant: Candidates
    context: Context

    def outcome(self, alone: Decision, opened: Callable[[Decline], Outcome], threshold: float) -> Outcome:
        """`alone` is what the utterance would be with no turn before it, and `opened` asks about its decline."""
        pending = Pending(self.request, self.meant, self.context)
        if found := pending.answered(alone, threshold) or self._follow_up(alone, pending, threshold):
            return found
        if isinstance(alone, Act):
            found = pending.answered_in_full(alone, threshold)
            return found or with_an_optional_thing(self.meant, alone, self.referents, threshold) or Outcome(alone)
        found = opened(alone)
        is_passed_over = found.waiting is None and isinstance(found.decision, Decline)
        return pending.again(alone) if is_passed_over else found

    @cached_property
    def referents(self) -> Sequence[Draft]:
        """After "the lamp" and "and the radio", "it" is the radio, and "them" is both."""
        earlier, words = self.context.earlier, conversation_words(self.request.language.code)
        return (*earlier, *self.context.last) if earlier and self.meant.wording.find(words.them) else self.context.last

    @property
    def is_a_remark(self) -> bool:
        """Of what was declined. After "thanks", "it" is the same thing. After "my phone is locked", it may not be."""
        words = re.findall(r"[\w'’]+", self.request.text.lower())
        names_a_thing = self.request.slots or not set(words).isdisjoint(self.request.language.words["determiners"])
        return len(words) <= LONGEST_REMARK and not names_a_thing

    def _follow_up(self, alone: Decision, pending: Pending, threshold: float) -> Outcome | None:
        """After a cancellation, "change it to Friday" has a verb of its own."""
        last = self.context.last
        if not last or pending.is_own_answer(alone):
            return None
        if isinstance(alone, Act) and self.meant.has_deciding_word and self.meant.sense != last[-1].sense:
            return None
        return repeated_with_a_value(self.request, last, self.request.retagger.now, threshold)
