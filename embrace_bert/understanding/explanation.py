"""Every step of an interpretation in words, for `predict --explain`."""

from collections.abc import Iterable, Iterator, Sequence

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.checks import Check, Checked
from embrace_bert.understanding.checks.objection import quote
from embrace_bert.understanding.conversation.completing import Outcome
from embrace_bert.understanding.conversation.context import Context, Draft
from embrace_bert.understanding.decision import Act, Decision, decide_part
from embrace_bert.understanding.interpreter import Interpretation
from embrace_bert.understanding.part import Part
from embrace_bert.understanding.prediction import described
from embrace_bert.understanding.scoring import Score
from embrace_bert.understanding.slots import FoundSlot, FreeSlot, ResolvedSlot
from embrace_bert.understanding.weights import CONFIDENCE, LEFT_OUT, SCOPE, UNEXPLAINED, VALUE
from embrace_core.roles import REQUEST

SHOWN_INTENTS = 3
_FACTORS = {
    CONFIDENCE: "intent",
    SCOPE: "in scope",
    UNEXPLAINED: "all words explained",
    VALUE: "values",
    LEFT_OUT: "no value cut short",
}


def explain(found: Interpretation, checks: Sequence[Check], threshold: float) -> list[str]:
    whole = found.parts.meant
    every = {whole: found.whole, **found.weighed}

    def block(part: Part, details: Iterable[str]) -> list[str]:
        """With only the whole to speak of, its name is left out."""
        if not found.parts.ways:
            return [f"   {line}" for line in details]
        return [f"   {'the whole' if part == whole else _name(part)}", *(f"     {line}" for line in details)]

    lines = ["1. Parts", *([f'   read as "{whole.text}"'] if found.parts.is_corrected else [])]
    lines += [f"   {' | '.join(map(_name, way))}" for way in found.parts.ways]
    lines += ["   or the whole, as one request" if found.parts.ways else "   one request", "2. Readings"]
    for part, weighed in every.items():
        lines += block(part, _reading(weighed.checked.candidates))
    lines.append("3. Candidates")
    for part, weighed in every.items():
        lines += block(part, _candidates(weighed.checked.candidates))
    lines.append("4. Checks")
    for part, weighed in every.items():
        lines += block(part, _checks(weighed.checked, checks))
    lines.append(f"5. Decision, at a threshold of {threshold:g}")
    for part, weighed in every.items():
        details = list(_score(weighed.score))
        if found.parts.ways:
            details.append(_outcome(decide_part(weighed, threshold)))
        lines += block(part, details)
    outcome = found.outcome(threshold)
    if context := list(_context(found.turn.context, outcome, found.turn.request.text)):
        lines += ["6. Conversation", *(f"   {line}" for line in context)]
    return [*lines, f"   => {_outcome(outcome.decision)}"]


def _context(context: Context, outcome: Outcome, text: str) -> Iterator[str]:
    def drafted(draft: Draft) -> str:
        return " ".join([draft.label or "", *(f"{name}={value}" for name, value in draft.slots)]).strip()

    if context.waiting or context.label:
        yield f"under way: {drafted(context.waiting.draft) if context.waiting else context.label}"
    if context.asked or context.waiting:
        yield f"asked for: {', '.join(context.asked) or 'a yes or a no'}"
    if context.last:
        yield f"before: {'; '.join(map(drafted, context.last))}"
    for slot in outcome.said or ():
        yield f"read as {slot.name} {quote(text, slot.place)}: {_meaning(slot)}"
    if outcome.waiting:
        yield f"ask: {outcome.waiting.question['text']}"


def _name(part: Part) -> str:
    words = quote(part.utterance, part.place)
    return f'{words}, after "{part.lead.strip()}"' if part.lead else words


def _reading(request: Candidates) -> Iterator[str]:
    reading = request.reading
    if reading.intents:
        yield "intents: " + ", ".join(
            f"{each['label']} {each['score']:.2f}" for each in reading.intents[:SHOWN_INTENTS]
        )
    if reading.several is not None:
        yield f"several requests {reading.several:.2f}"
    if roles := reading.roles:
        found = sorted((place, name) for name in roles.names if name != REQUEST for place in roles.stretches(name))
        yield f"roles: {', '.join(f'{name} {quote(request.text, place)}' for place, name in found) or 'all request'}"
    for number, tagged in enumerate(reading.tagged, 1):
        slots = ", ".join(f"{slot.name} {quote(tagged.text, slot.place)} {slot.score:.2f}" for slot in tagged.slots)
        yield f"{'slots' if number == 1 else f'slots of hypothesis {number}'}: {slots or 'none'}"


def _candidates(request: Candidates) -> Iterator[str]:
    if not request.slots:
        yield "no slots"
    for slot in request.slots:
        again = "" if slot in request.kept_slots else " (said before)"
        yield f"{slot.name} {quote(request.text, slot.place)}: {_meaning(slot)}{again}"


def _meaning(slot: FoundSlot) -> str:
    if isinstance(slot, FreeSlot):
        return "free text"
    others = ", ".join(f"{each['resolved']} {each['score']:.2f}" for each in slot.alternatives)
    if isinstance(slot, ResolvedSlot):
        return f"{slot.value} {slot.score:.2f}" + (f", ahead of {others}" if others else "")
    return f"a tie of {others}" if others else "ruled out" if slot.ruled_out else "unresolved"


def _checks(checked: Checked, checks: Sequence[Check]) -> Iterator[str]:
    if checked.failed is None:
        yield f"all {len(checks)} passed"
        return
    failed, objection = checked.failed
    if passed := checks[: checks.index(failed)]:
        yield f"passed: {', '.join(check.name for check in passed)}"
    yield f"{failed.name} objects: {objection.message}"


def _score(score: Score) -> Iterator[str]:
    factors = " × ".join(f"{_FACTORS[name]} {factor:.2f}" for name, factor in score.factors.items())
    yield f"score {score.probability:.2f} = {factors}"


def _outcome(decision: Decision) -> str:
    if isinstance(decision, Act):
        return "; ".join(map(described, decision.commands))
    return f"no action: {decision.declined} ({decision.why['check']})"
