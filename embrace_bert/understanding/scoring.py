"""The probability that all of a command is right: its intent, its values, and that nothing more was said."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.readings import Reading, log_odds, probability
from embrace_bert.understanding.weights import CONFIDENCE, LEFT_OUT, SCOPE, UNEXPLAINED, VALUE, Weights

SURE = 0.9  # a score that needs no second opinion

# For each factor that applies to a request, what `weights` says of it.
Evidence = Mapping[str, tuple[float, ...]]


class Score(NamedTuple):
    evidence: Evidence
    factors: Mapping[str, float]

    @classmethod
    def of(cls, evidence: Evidence, weights: Weights) -> "Score":
        def factor(name: str) -> float:
            bias, *rest = weights[name]
            return probability(bias + sum(weight * each for weight, each in zip(rest, evidence[name], strict=True)))

        return cls(evidence, {name: factor(name) for name in evidence})

    @property
    def probability(self) -> float:
        return math.prod(self.factors.values())

    def apart_from(self, *names: str) -> float:
        return math.prod(factor for name, factor in self.factors.items() if name not in names)

    @property
    def weakest(self) -> str:
        return min(self.factors, key=self.factors.__getitem__)


def score_of(request: Candidates, familiar: Reading | None = None) -> Score:
    """`familiar` is the same text, in a familiar wording. It may only speak for the intent and the scope."""
    readings = [request.reading, *([familiar] if familiar and familiar.label == request.reading.label else [])]
    fitting = [[one for one in each.opinions if one.sense in request.fitting_senses] for each in readings]
    opinions = [(sum(one.first for one in each), sum(one.second for one in each)) for each in fitting]
    evidence = {CONFIDENCE: tuple(log_odds(max(each)) for each in zip(*opinions, strict=True))}
    if scopes := [each.scope for each in readings if each.scope]:
        evidence[SCOPE] = (*map(max, zip(*scopes, strict=True)), share_of_names(request))
    if request.doubt:
        evidence[UNEXPLAINED] = (request.doubt.log_odds, share_of_names(request))
    entries = math.prod(slot.score for slot in request.names)
    if request.names:
        evidence[VALUE] = (log_odds(entries), share_of_names(request), float(_was_heard_unsurely(request)))
    if request.left_out:
        evidence[LEFT_OUT] = (log_odds(request.left_out.score), 1 - entries)
    return Score.of(evidence, request.knowledge.weights)


def _was_heard_unsurely(request: Candidates) -> bool:
    """A recogniser shows its doubt in other hypotheses, or in a spelling that it made up. A real word may be meant."""
    words = request.language.say(min(request.names, key=lambda slot: slot.score).words).split()
    return len(request.reading.tagged) > 1 or any(map(request.language.is_made_up, words))


def share_of_names(request: Candidates) -> float:
    """Several of the user's own names and little else make a request, even if its opening was misheard."""
    if request.facts is None or len(request.names) < 2 or request.lacks_deciding_word:
        return 0.0
    return sum(len(slot.words) for slot in request.names) / len(request.text)
