"""Step 2: what the model made of one text. `inference/` fills these in."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from embrace_bert.models.decoding import Ranked, Unit
from embrace_bert.understanding.prediction import Prediction
from embrace_bert.understanding.slots import FreeSlot

# The evidence weighs the scope head's logit and the cosine to the nearest prototype. Tuned on CLINC150 dev rows.
HEAD_WEIGHT, COSINE_WEIGHT = 0.5, 12.0


class Tagged(NamedTuple):
    """One text as the tagger saw it. `probabilities` is [units, tags], and `slots` is its own best guess."""

    text: str
    units: list[Unit]
    probabilities: np.ndarray
    slots: tuple[FreeSlot, ...]


@dataclass(frozen=True)
class Reading:
    """`guess` is the model's own answer, as its pipeline would give it."""

    guess: Prediction
    # The likeliest intents, the best first. Empty for a model with slots only.
    intents: tuple[Ranked, ...] = ()
    # The text, and then the recogniser's other hypotheses. Empty for a model with no slots.
    tagged: tuple[Tagged, ...] = ()
    # Both are None for a model with no scope head. `several` is the probability of more than one request.
    scope_evidence: float | None = None
    several: float | None = None

    @property
    def text(self) -> str:
        return self.guess["text"]

    @property
    def label(self) -> str | None:
        return self.guess.get("label")

    @property
    def confidence(self) -> float:
        return self.guess["score"]

    @property
    def truncated(self) -> bool:
        return self.guess["truncated"]

    def in_scope(self, offset: float) -> float:
        """The probability that the text is meant for this model at all. Training chose the `offset`."""
        return 1.0 if self.scope_evidence is None else probability(self.scope_evidence + offset)


def scope_evidence(scope: np.ndarray) -> float:
    return HEAD_WEIGHT * float(scope[0]) + COSINE_WEIGHT * float(scope[2])


def probability(logit: float) -> float:
    return 1 / (1 + math.exp(-max(logit, -50)))
