"""The probability that a part is a request for this model, with the intent that the model gave it."""

from typing import NamedTuple

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.readings import Reading
from embrace_bert.understanding.slots import ResolvedSlot

SURE = 0.9  # a score that needs no second opinion
MOSTLY = 0.6  # of a text's characters. Tuned on the barista dev rows.


class Score(NamedTuple):
    confidence: float
    in_scope: float
    raised_as: str | None = None  # the reason, where it is above what the model gave

    @property
    def probability(self) -> float:
        return self.confidence * self.in_scope


def score_of(request: Candidates, familiar: Reading | None = None) -> Score:
    """`familiar` is the reading of the same text with familiar names."""
    reading, offset = request.reading, request.knowledge.scope_offset
    score = Score(reading.confidence, reading.in_scope(offset))
    if score.in_scope < SURE and is_mostly_names(request):
        score = Score(score.confidence, SURE, "the text is mostly names from the lists")
    if score.probability < SURE and familiar is not None and familiar.label == reading.label:
        confidence, in_scope = (
            max(score.confidence, familiar.confidence),
            max(score.in_scope, familiar.in_scope(offset)),
        )
        if confidence * in_scope > score.probability:
            score = Score(confidence, in_scope, f'the model is surer of "{familiar.text}"')
    return score


def is_mostly_names(request: Candidates) -> bool:
    """Several of the user's own names and little else make a request, even if its opening was misheard."""
    names = [
        slot.words for slot in request.slots if isinstance(slot, ResolvedSlot) and request.resolver.index_of(slot.name)
    ]
    if request.facts is None or len(names) < 2:
        return False
    return sum(map(len, names)) >= MOSTLY * len(request.text) and not request.lacks_deciding_word
