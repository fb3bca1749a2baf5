"""A declined request that an answer, or the turn before, could complete."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from embrace_bert.understanding.checks import Check
from embrace_bert.understanding.checks.objection import Objection
from embrace_bert.understanding.conversation.completing import Attempt, Outcome
from embrace_bert.understanding.conversation.context import Draft
from embrace_bert.understanding.conversation.pronouns import with_pronoun
from embrace_bert.understanding.conversation.questions import as_a_request
from embrace_bert.understanding.decision import Act, Decline, Weighed, decide_part
from embrace_bert.understanding.part import Part
from embrace_bert.understanding.parts import Way
from embrace_bert.understanding.slots import ResolvedSlot, UnresolvedSlot
from embrace_bert.understanding.weights import CONFIDENCE, LEFT_OUT, VALUE

LEAST_TO_OFFER = 0.3  # the probability of an intent


def opened(
    decline: Decline,
    whole: Weighed,
    ways: Sequence[Way],
    parts: Mapping[Part, Weighed],
    last: Sequence[Draft],
    checks: Sequence[Check],
    threshold: float,
) -> Outcome:
    """Of several requests, one may be open. The others wait with it, and a pronoun may stand for their things."""
    for way in (*(list(map(parts.__getitem__, each)) for each in ways), [whole]):
        decided = [decide_part(each, threshold) for each in way]
        if sum(isinstance(each, Decline) for each in decided) == 1 and decline in decided:
            at = decided.index(decline)
            drafts = [
                tuple(Draft.of(command, weighed.checked.candidates.sense) for command in act.commands)
                for weighed, act in zip(way, decided, strict=True)
                if isinstance(act, Act)
            ]
            before, after = (tuple(each for group in side for each in group) for side in (drafts[:at], drafts[at:]))
            found = _open(way[at], before, after, before or last, checks, threshold)
            if found is not None:
                return found._replace(decision=decline if found.waiting else found.decision, said=None)
    return Outcome(decline)


def _open(
    weighed: Weighed,
    before: tuple[Draft, ...],
    after: tuple[Draft, ...],
    last: Sequence[Draft],
    checks: Sequence[Check],
    threshold: float,
) -> Outcome | None:
    request, factors = weighed.checked.candidates, weighed.score.factors
    if request.objects or any(check.run(request) for check in checks if not check.is_answerable):
        return None
    slots, apart_from_values = request.kept_slots, weighed.score.apart_from(VALUE, LEFT_OUT)
    draft = Draft(request.reading.label, request.sense, apart_from_values, tuple(request.unsaid.items()))
    attempt = Attempt(request, draft, slots, before=before, after=after)
    if apart_from_values < threshold:
        return _unsure_intent(attempt, weighed, threshold)
    sure = [
        slot for slot in slots if isinstance(slot, ResolvedSlot) and slot.name not in request.knowledge.slots_with_years
    ]
    if weighed.score.probability < threshold:
        if (word := request.left_out) and factors[LEFT_OUT] < factors.get(VALUE, 1):
            unread = UnresolvedSlot(word.name, *word.place, word.words, word.score)
            attempt = replace(attempt, said=[*(slot for slot in slots if slot.name != word.name), unread])
        elif request.names:
            weakest = min(request.names, key=lambda slot: slot.score)
            attempt = replace(attempt, said=[replace(each, score=0.0) if each is weakest else each for each in slots])
    found = attempt.outcome(threshold, [slot for slot in sure if slot.entry is None or slot.score >= threshold])
    is_whole_but_for_a_slot = (
        found.waiting and attempt.said is slots and not any(isinstance(each, UnresolvedSlot) for each in slots)
    )
    filled = (
        with_pronoun(attempt, last, threshold) if last and is_whole_but_for_a_slot and request.lacks_a_slot else None
    )
    return filled or (found if found.waiting else None)


def _unsure_intent(attempt: Attempt, weighed: Weighed, threshold: float) -> Outcome | None:
    """Where nothing but the intent is in doubt."""
    request, factors = attempt.request, weighed.score.factors
    others = weighed.score.apart_from(CONFIDENCE)
    if (
        weighed.checked.failed
        or others < threshold
        or factors[CONFIDENCE] < LEAST_TO_OFFER
        or not request.reading.label
    ):
        return None
    words = as_a_request(request.reading.label, attempt.said)
    sure = replace(attempt, draft=attempt.draft._replace(score=others))
    return sure.confirming(words, Objection("unsure", request.everything, "The intent is in doubt."), CONFIDENCE)
