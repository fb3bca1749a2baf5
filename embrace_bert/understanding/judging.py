"""From what the model heard of one request to its commands, or to a reason for doing nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from embrace_bert.understanding.knowledge import IntentFacts
from embrace_bert.understanding.splitting import are_joined, find_cuts, one_for_each, repeated
from perturbation_aug.languages import Language
from perturbation_aug.rows import Command, Span

OUT_OF_SCOPE, NEGATED, UNSURE, UNRESOLVED = "out_of_scope", "negated", "unsure", "unresolved"


class Request(NamedTuple):
    """A text with its best reading. `confidence` is in the label; `several` is the probability of more requests."""

    text: str
    label: str | None
    slots: list[Span]
    confidence: float
    in_scope: float
    several: float


class Verdict(NamedTuple):
    commands: list[Command]
    declined: str | None = None


@dataclass(frozen=True)
class Judge:
    threshold: float
    language: Language

    def __call__(self, request: Request, facts: IntentFacts | None) -> Verdict:
        score = request.confidence * request.in_scope
        if score < self.threshold:
            return Verdict([], OUT_OF_SCOPE if request.in_scope < request.confidence else UNSURE)
        slots = self._without_strays(request, facts)
        if any(slot.get("resolved", "") is None for slot in slots) or (facts and _lacks_a_slot(slots, facts)):
            return Verdict([], UNRESOLVED)
        if (
            facts
            and facts.needs_a_slot
            and any("resolved" in slot and slot["name"] not in facts.slots for slot in slots)
        ):
            return Verdict([], UNSURE)  # it names a value that this intent has no use for
        groups: list[list[Span]] | None = [slots]
        if facts and self._is_ambiguous(request.text, slots, facts):
            groups = one_for_each(request.text, slots, facts, self.language)
        if groups is None:
            return Verdict([], UNSURE)
        return Verdict(
            [{"label": request.label, "score": score, "slots": [slot.copy() for slot in group]} for group in groups]
        )

    def _without_strays(self, request: Request, facts: IntentFacts | None) -> list[Span]:
        """Drop the second of two like values, and words that the tagger split off from a slot that resolved."""
        kept: list[Span] = []
        for slot in request.slots:
            before = next((other for other in kept[::-1] if other["name"] == slot["name"]), None)
            if before is None or "resolved" not in slot or slot["name"] not in repeated(request.slots, facts):
                kept.append(slot)
            elif before["resolved"] != slot["resolved"] or slot["resolved"] is None:
                between = request.text[before["start"] : slot["end"]]
                apart = any(cut.has_conjunction for cut in find_cuts(between, (), self.language))
                if apart or (slot["resolved"] is None) == (before["resolved"] is None):
                    kept.append(slot)
                elif before["resolved"] is None:
                    kept = [*(other for other in kept if other is not before), slot]
        return kept

    def _is_ambiguous(self, text: str, slots: Sequence[Span], facts: IntentFacts) -> bool:
        """Whether a slot has two values where one is expected. With no list, two far apart may be a tagger's slip."""
        for name in repeated(slots, facts):
            items = [slot for slot in slots if slot["name"] == name]
            if "resolved" in items[0] or any(are_joined(text, *pair, self.language) for pair in pairwise(items)):
                return True
        return False


def _lacks_a_slot(slots: Sequence[Span], facts: IntentFacts) -> bool:
    """A slot that resolved but never goes with this intent does not stand in for one that does."""
    names = {slot["name"] for slot in slots if slot["name"] in facts.slots}
    return (facts.needs_a_slot and not names) or not names.issuperset(facts.required_slots)
