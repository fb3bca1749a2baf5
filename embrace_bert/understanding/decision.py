"""Step 5: commands, or one reason to do nothing."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.checks import Checked
from embrace_bert.understanding.checks.objection import Declined, Objection
from embrace_bert.understanding.doubts import low_score
from embrace_bert.understanding.part import Part
from embrace_bert.understanding.parts import Way
from embrace_bert.understanding.prediction import Why, meaning_of
from embrace_bert.understanding.scoring import SURE, Score
from embrace_bert.understanding.slots import as_span
from embrace_core.rows import Command, Span


class Weighed(NamedTuple):
    checked: Checked
    score: Score


@dataclass(frozen=True)
class Act:
    commands: list[Command]


@dataclass(frozen=True)
class Decline:
    declined: Declined
    why: Why


Decision = Act | Decline


def decide(whole: Weighed, ways: tuple[Way, ...], parts: Mapping[Part, Weighed], threshold: float) -> Decision:
    """The first way to cut the utterance in which every part is a command counts.

    Else it counts as one request, unless that would pass over a part that surely asks for something else.
    """
    as_one = decide_part(whole, threshold)
    if _is_overruled(whole):
        return as_one
    decided = {part: decide_part(weighed, threshold) for part, weighed in parts.items()}
    nearest: list[Decline] | None = None
    for way in ways:
        acts = [each for part in way if isinstance(each := decided[part], Act)]
        declines = [each for part in way if isinstance(each := decided[part], Decline)]
        if not declines:
            commands = [command for act in acts for command in act.commands]
            return Act([next(repeats) for _, repeats in groupby(commands, meaning_of)])
        if acts and (nearest is None or len(declines) < len(nearest)):
            nearest = declines
    if nearest is None or (isinstance(as_one, Act) and not _passes_over(as_one, decided.values())):
        return as_one
    # The part that failed says more than the whole. Another was understood, so the utterance is not out of scope.
    return replace(nearest[0], declined="unsure") if nearest[0].declined == "out_of_scope" else nearest[0]


def decide_part(weighed: Weighed, threshold: float) -> Decision:
    request, failed = weighed.checked.candidates, weighed.checked.failed
    if weighed.score.probability < threshold and not _is_overruled(weighed):
        return declined_for(request, weighed.score.weakest, low_score(request, weighed.score, threshold))
    if failed:
        check, objection = failed
        return declined_for(request, check.name, objection)
    return Act(_commands(request, weighed.score.probability))


def _passes_over(whole: Act, parts: Iterable[Decision]) -> bool:
    commands = (command for part in parts if isinstance(part, Act) for command in part.commands)
    return any(command["score"] >= SURE and command["label"] != whole.commands[0]["label"] for command in commands)


def _is_overruled(weighed: Weighed) -> bool:
    return weighed.checked.failed is not None and weighed.checked.failed[0].overrules


def declined_for(request: Candidates, check: str, objection: Objection) -> Decline:
    start, end = request.part.in_utterance(objection.place)
    return Decline(objection.declined, {"check": check, "start": start, "end": end, "message": objection.message})


def _commands(request: Candidates, score: float) -> list[Command]:
    """One for each object, and they share the other slots."""
    part, slots = request.part, request.kept_slots
    groups = [[slot for slot in slots if slot is each or slot not in request.objects] for each in request.objects]

    def unsaid() -> list[Span]:
        at = part.place.end
        return [
            {"name": name, "start": at, "end": at, "value": "", "score": score, "resolved": deepcopy(value)}
            for name, value in request.unsaid.items()
        ]

    return [
        {
            "label": request.reading.label,
            "score": score,
            "slots": [as_span(slot.moved(part.in_utterance(slot.place), part.utterance)) for slot in group] + unsaid(),
        }
        for group in groups or [list(slots)]
    ]
