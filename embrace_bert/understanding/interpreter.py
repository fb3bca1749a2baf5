"""From what the model heard to commands."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from itertools import groupby
from typing import NamedTuple

from dataset_scripts.values import values_for
from embrace_bert.understanding import scope
from embrace_bert.understanding.hypotheses import best_reading
from embrace_bert.understanding.judging import NEGATED, OUT_OF_SCOPE, UNSURE, Judge, Request, Verdict
from embrace_bert.understanding.knowledge import IntentFacts, Knowledge
from embrace_bert.understanding.lists import NameIndex
from embrace_bert.understanding.negation import is_negated, outside_slots
from embrace_bert.understanding.prediction import Prediction, meaning_of
from embrace_bert.understanding.reading import Reader
from embrace_bert.understanding.resolver import Resolver
from embrace_bert.understanding.splitting import MOST_CUTS, find_cuts, goes_on, ways_to_cut
from embrace_bert.understanding.stretches import Tagged
from perturbation_aug.rows import Command, Span

# From what probability of several requests a cut is tried at a conjunction, and at a mere comma or full stop.
CUT_AT_CONJUNCTION, CUT_AT_MARK = 0.1, 0.5
SURELY_IN_SCOPE = 0.9
MOSTLY = 0.6  # of a text's characters


class Heard(NamedTuple):
    """The model's own answer for a row. `tagged` has the row's text first, and then its other hypotheses.

    A model that does not judge scope has None for the last two.
    """

    prediction: Prediction
    tagged: list[Tagged]
    scope_evidence: float | None
    several: float | None


# Runs the model on one more text.
Hear = Callable[[str], Heard]


@dataclass(frozen=True)
class Interpreter:
    """With no `today`, dates count from the day of each call. With no `threshold`, the stored one holds."""

    knowledge: Knowledge
    resolver: Resolver
    slot_names: Sequence[str]
    marked_words: Sequence[str]
    today: date | None = None
    threshold: float | None = None

    def __call__(self, heard: Heard, hear: Hear) -> Prediction:
        prediction, request = heard.prediction.copy(), self._request(heard, hear)
        if "slots" in prediction:
            prediction["slots"] = request.slots
        prediction["commands"], prediction["declined"] = self._verdict(request, prediction["truncated"], hear)
        return prediction

    def at_thresholds(self, heard: Heard, hear: Hear, thresholds: Sequence[float]) -> list[list[Command]]:
        """The commands at each threshold, for little more than the cost of one."""
        hear = cache(hear)
        request, truncated = self._request(heard, hear), heard.prediction["truncated"]
        return [replace(self, threshold=each)._verdict(request, truncated, hear).commands for each in thresholds]

    def _facts(self, label: str | None) -> IntentFacts | None:
        return self.knowledge.intents.get(label or "")

    def _judge(self, request: Request) -> Verdict:
        threshold = self.knowledge.threshold if self.threshold is None else self.threshold
        return Judge(threshold, self.resolver.language)(request, self._facts(request.label))

    def _request(self, heard: Heard, hear: Hear) -> Request:
        found = heard.prediction
        text, label, slots = found["text"], found.get("label"), found.get("slots", [])
        if heard.tagged and any(map(self.resolver.of, self.slot_names)):
            facts = self._facts(label)
            resolver = self.resolver.without(facts.free_slots) if facts and facts.free_slots else self.resolver
            reader = Reader(self.slot_names, self.marked_words, resolver, self.today or date.today())
            readings = [reader.read(tagged, facts.slots if facts else None) for tagged in heard.tagged]
            slots = best_reading([tagged.text for tagged in heard.tagged], readings, self.resolver.language).slots
        in_scope, confidence = self._in_scope(heard), found["score"]
        if self._is_mostly_names(text, slots, self._facts(label)):
            in_scope = max(in_scope, SURELY_IN_SCOPE)
        # An odd or misheard name must not make a request look strange, so it is tried with familiar names too.
        if in_scope * confidence < SURELY_IN_SCOPE and (familiar := self._with_familiar_names(text, slots)) != text:
            again = hear(familiar)
            if again.prediction.get("label") == label:
                in_scope, confidence = max(in_scope, self._in_scope(again)), max(confidence, again.prediction["score"])
        several = CUT_AT_CONJUNCTION if heard.several is None else heard.several  # with no head, try conjunctions alone
        return Request(text, label, slots, confidence, in_scope, several)

    def _in_scope(self, heard: Heard) -> float:
        return (
            1.0
            if heard.scope_evidence is None
            else scope.probability(heard.scope_evidence + self.knowledge.scope_offset)
        )

    def _is_mostly_names(self, text: str, slots: Sequence[Span], facts: IntentFacts | None) -> bool:
        """Several of the user's own names and little else make a request, even if its opening was misheard."""
        listed = [slot for slot in slots if isinstance(self.resolver.of(slot["name"]), NameIndex)]
        named = [slot for slot in listed if slot.get("resolved") is not None]
        if facts is None or len(named) < 2 or sum(len(slot["value"]) for slot in named) < MOSTLY * len(text):
            return False
        said = self.resolver.language.say(text).split()
        return not facts.deciding_words or not set(facts.deciding_words).isdisjoint(said)

    def _with_familiar_names(self, text: str, slots: Sequence[Span]) -> str:
        for slot in reversed(slots):
            entries = self.knowledge.values.get(values_for(slot["name"], self.knowledge.values) or "")
            if isinstance(entries, dict) and entries and (slot.get("resolved") is not None or "alternatives" in slot):
                own = entries.get(str(slot["resolved"]), [slot["value"]])[0]
                name = own if own.casefold() != slot["value"].casefold() else next(iter(entries.values()))[0]
                text = text[: slot["start"]] + name + text[slot["end"] :]
        return text

    def _verdict(self, request: Request, truncated: bool, hear: Hear) -> Verdict:
        if scope.says_nothing(request.text):
            return Verdict([], OUT_OF_SCOPE)
        if reason := self._not_asked(request):
            return Verdict([], reason)
        if truncated:  # the rest may take it back, or ask for more
            return Verdict([], UNSURE)
        whole = self._judge(request)
        if len(whole.commands) > 1 and not goes_on(request.text, request.slots, self.resolver.language):
            return whole
        return self._several(request, bool(whole.commands), hear) or whole

    def _not_asked(self, request: Request) -> str | None:
        """The reason to decline, where the wording names an action without asking for it."""
        facts, language = self._facts(request.label), self.resolver.language
        plain = outside_slots(request.text, (slot for slot in request.slots if slot.get("resolved", "") is not None))
        if is_negated(plain, facts, self.knowledge.negation_is_common, language):
            return NEGATED
        return OUT_OF_SCOPE if facts and scope.is_in_mood(plain, facts.absent_moods, language) else None

    def _several(self, whole: Request, makes_sense: bool, hear: Hear) -> Verdict | None:
        """The commands of the parts if each has some, or a decline where a split is in doubt. None for one request."""
        text = whole.text
        several = whole.several if makes_sense or not whole.slots else max(whole.several, CUT_AT_CONJUNCTION)
        cuts = find_cuts(text, whole.slots, self.resolver.language)
        cuts = [cut for cut in cuts if several >= (CUT_AT_CONJUNCTION if cut.has_conjunction else CUT_AT_MARK)]

        @cache
        def part(start: int, end: int) -> Verdict:
            return self._part(whole, start, end, hear)

        for parts in ways_to_cut(text, cuts):
            if all(part(*place).commands for place in parts):
                commands = [command for place in parts for command in part(*place).commands]
                distinct = [next(repeats) for _, repeats in groupby(commands, meaning_of)]
                return Verdict(distinct) if len(distinct) > 1 else None
        for cut in [cut for cut in cuts if cut.has_conjunction][:MOST_CUTS]:
            sides = [part(0, cut.start), part(cut.end, len(text))]
            asked = [side for side in sides if side.declined != OUT_OF_SCOPE]
            others = [command for side in asked for command in side.commands if command["label"] != whole.label]
            if several >= CUT_AT_MARK and (others or len(asked) == 2):
                return Verdict([], next((side.declined for side in asked if side.declined), UNSURE))
        return None

    def _part(self, whole: Request, start: int, end: int, hear: Hear) -> Verdict:
        """A part that starts with its object may borrow the verb: "turn on the lamp and the kitchen fan"."""
        language, words = self.resolver.language, whole.text[start:end]
        request, lead = self._request(hear(words), hear), ""
        facts, said = self._facts(request.label), language.say(words).split()
        starts_with_object = any(slot["start"] == 0 for slot in request.slots) or (
            said and said[0] in language.words["determiners"]
        )
        is_decided = facts is not None and not set(facts.deciding_words).isdisjoint(said)
        if start and starts_with_object and not is_decided:
            opening = whole.text[: whole.slots[0]["start"]].split() if whole.slots else []
            lead = "".join(f"{word} " for word in opening if word.lower() not in language.words["determiners"])
            request = self._request(hear(lead + words), hear)
            facts, said = self._facts(request.label), language.say(request.text).split()
            shared = not facts or not facts.deciding_words or not set(facts.deciding_words).isdisjoint(said)
            can_stand = facts is not None and any(
                slot["name"] in facts.lone_slots or slot["name"] in facts.required_slots for slot in request.slots
            )
            if not (
                lead
                and shared
                and can_stand
                and all("resolved" in slot and slot["start"] >= len(lead) for slot in request.slots)
            ):
                return Verdict([], UNSURE if request.slots else OUT_OF_SCOPE)
        reason = self._not_asked(request)
        verdict = Verdict([], reason) if reason else self._judge(request)
        is_joined = any(cut.has_conjunction for cut in find_cuts(request.text, request.slots, language))
        if len(verdict.commands) == 1 and is_joined and request.several >= CUT_AT_MARK:
            return Verdict([], UNSURE)  # it still holds several requests
        for slot in (slot for command in verdict.commands for slot in command["slots"]):
            slot["start"], slot["end"] = slot["start"] + start - len(lead), slot["end"] + start - len(lead)
        return verdict
