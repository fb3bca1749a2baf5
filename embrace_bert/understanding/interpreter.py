"""The one way from a transcript to commands.

The caller has the model read the utterance, gives that reading to `cut`, has it read the `texts` of the result, and
gives those readings to `weigh`.
"""

from collections.abc import Collection, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from datetime import datetime

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.candidates.finding import find_slots
from embrace_bert.understanding.candidates.resolver import Resolver
from embrace_bert.understanding.candidates.tagging import Retagger
from embrace_bert.understanding.checks import CHECKS, Check, run_checks
from embrace_bert.understanding.conversation.completing import Outcome
from embrace_bert.understanding.conversation.context import Context, Draft
from embrace_bert.understanding.conversation.openings import opened
from embrace_bert.understanding.conversation.turns import Turn
from embrace_bert.understanding.decision import Act, Decision, Decline, Weighed, decide
from embrace_bert.understanding.familiar import made_familiar
from embrace_bert.understanding.knowledge import Knowledge
from embrace_bert.understanding.part import Part
from embrace_bert.understanding.parts import Parts, meant_part, ways_to_cut
from embrace_bert.understanding.prediction import Prediction
from embrace_bert.understanding.readings import Reading
from embrace_bert.understanding.scoring import SURE, score_of
from embrace_bert.understanding.slots import UnresolvedSlot, as_span
from embrace_core.rows import Command, Value

PLAUSIBLE_SENSE = 0.1  # as a share of the likeliest one's probability


@dataclass(frozen=True)
class Interpretation:
    """An utterance after the first four steps. None of them depends on the threshold."""

    parts: Parts
    whole: Weighed
    weighed: Mapping[Part, Weighed]
    turn: Turn
    checks: Sequence[Check]

    def outcome(self, threshold: float) -> Outcome:
        ways, last = self.parts.ways, self.turn.referents

        def asking(decline: Decline) -> Outcome:
            return opened(decline, self.whole, ways, self.weighed, last, self.checks, threshold)

        return self.turn.outcome(decide(self.whole, ways, self.weighed, threshold), asking, threshold)

    def decision(self, threshold: float) -> Decision:
        return self.outcome(threshold).decision

    def prediction(self, threshold: float) -> Prediction:
        prediction = self.parts.whole.reading.guess.copy()
        decision, waiting, said, senses, adds_a_thing = self.outcome(threshold)
        if "slots" in prediction:
            request = self.whole.checked.candidates if said is None else self.turn.request
            part, slots = request.part, request.slots if said is None else said
            moved = (slot.moved(part.in_utterance(slot.place), part.utterance) for slot in slots)
            prediction["slots"] = list(map(as_span, sorted(moved, key=lambda slot: slot.start)))
        if said and "label" in prediction:  # the model's guess for a bare value says nothing
            first = (
                waiting.draft if waiting else Draft.of(decision.commands[0], "") if isinstance(decision, Act) else None
            )
            prediction |= {"label": first.label, "score": first.score} if first else {}
        context = self.turn.context
        if isinstance(decision, Act):
            last = tuple(map(Draft.of, decision.commands, senses or map(self._sense_of, decision.commands)))
            return prediction | {
                "commands": decision.commands,
                "declined": None,
                "why": None,
                "context": context.next(None, last, (*context.earlier, *context.last) if adds_a_thing else ()),
            }
        prediction |= {"commands": [], "declined": decision.declined, "why": decision.why}
        if waiting:
            return prediction | {"question": deepcopy(waiting.question), "context": context.next(waiting)}
        is_a_remark = decision.declined == "out_of_scope" and self.turn.is_a_remark
        return prediction | {"context": context.next(None, context.last if is_a_remark else (), context.earlier)}

    def _sense_of(self, command: Command) -> str:
        requests = (each.checked.candidates for each in (*self.weighed.values(), self.whole))
        return next((each.sense for each in requests if each.reading.label == command["label"]), "")


@dataclass(frozen=True)
class Interpreter:
    """With no `now`, times count from the moment of each call."""

    knowledge: Knowledge
    resolver: Resolver
    slot_names: Sequence[str]
    marked_words: Collection[str] = ()
    now: datetime | None = None
    checks: Sequence[Check] = CHECKS

    def cut(self, reading: Reading, near: Mapping[str, Value]) -> Parts:
        """`near` has the speaker's attributes."""
        whole = self._candidates(Part.whole(reading.text), reading, near)
        meant, ways = meant_part(whole), ways_to_cut(whole)
        doubted = [part for way in ways for part in way] + ([] if reading.truncated else [meant])
        familiar = {part: text for part in doubted if (text := made_familiar(part, whole)) != part.text}
        if whole.part in familiar and score_of(whole).probability >= SURE:
            del familiar[whole.part]
        return Parts(whole, meant, ways, familiar)

    def weigh(self, parts: Parts, readings: Mapping[str, Reading], context: Context) -> Interpretation:
        """`readings` has one for each of `parts.texts`."""

        # A room that one part names may hold for the next too, so the speaker's must not stand in.
        said = {slot.name for slot in parts.whole.slots}
        near = {key: value for key, value in parts.whole.near.items() if key not in said}

        def read(part: Part) -> Candidates:
            return self._candidates(part, readings[part.text], near, read(part.slip) if part.slip else None)

        def weighed(request: Candidates) -> Weighed:
            familiar = readings[parts.familiar[request.part]] if request.part in parts.familiar else None
            return Weighed(run_checks(request, self.checks), score_of(request, familiar))

        found = {part: weighed(read(part)) for part in parts.distinct}
        whole = found[parts.meant] if parts.is_corrected else weighed(parts.whole)
        return Interpretation(parts, whole, found, Turn(parts.whole, whole.checked.candidates, context), self.checks)

    def _candidates(
        self, part: Part, reading: Reading, near: Mapping[str, Value], slip: Candidates | None = None
    ) -> Candidates:
        """By the likeliest sense that takes what is named: "open" may be said of a blind, and of a valve."""
        tried, best = [], reading.opinions[0].first
        for sense in (each.sense for each in reading.opinions if each.first >= PLAUSIBLE_SENSE * best):
            facts = self.knowledge.facts_of(sense)
            resolver = self.resolver.using(facts.sense.lists if facts else {})
            retagger = Retagger(self.slot_names, self.marked_words, resolver, self.now or datetime.now())
            slots = find_slots(reading, facts, near, retagger)
            tried.append(Candidates(part, reading, slots, self.knowledge, sense, near, retagger, self.resolver, slip))
            if not any(isinstance(slot, UnresolvedSlot) and slot.ruled_out for slot in slots):
                return tried[-1] if len(tried) == 1 or len(tried[-1].names) > len(tried[0].names) else tried[0]
        return tried[0]
