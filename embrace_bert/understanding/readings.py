"""Step 2: what the model made of one text. `inference/` fills these in."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from embrace_bert.models.decoding import Ranked, Unit
from embrace_bert.understanding.prediction import Prediction
from embrace_bert.understanding.roles import Roles
from embrace_bert.understanding.slots import FreeSlot, Place
from embrace_core.roles import HARMLESS

_LEAST = 1e-6


class Scope(NamedTuple):
    """What speaks for a text being meant for this model at all."""

    logit: float
    nearest_prototype: float  # a cosine


class Opinion(NamedTuple):
    """The probability of one sense of an intent, by each of the two classifiers."""

    sense: str
    first: float
    second: float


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
    scope: Scope | None = None
    several: float | None = None
    # Of the text itself. None for a model with no role head.
    roles: Roles | None = None
    # Each sense of the likeliest intent, the best first. Empty for a model with slots only.
    senses: tuple[Opinion, ...] = ()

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

    @property
    def opinions(self) -> tuple[Opinion, ...]:
        return self.senses or (Opinion(self.label or "", self.confidence, self.confidence),)

    def is_harmless(self, place: Place) -> bool:
        return any(each.holds(place) for each in self.harmless)

    @cached_property
    def harmless(self) -> list[Place]:
        return self.roles.stretches(HARMLESS) if self.roles else []


def log_odds(probability: float) -> float:
    return math.log(max(probability, _LEAST) / max(1 - probability, _LEAST))


def probability(logit: float) -> float:
    return 1 / (1 + math.exp(-max(logit, -50)))
