"""Whether an utterance is meant for this model at all."""

import math
import re

import numpy as np

# The evidence weighs the scope head's logit and the cosine to the nearest prototype. Tuned on CLINC150 dev rows.
HEAD_WEIGHT, COSINE_WEIGHT = 0.5, 12.0
_SOUND_EFFECT = re.compile(r"\[[^\]]*\]|\([^)]*\)|\*[^*]*\*")


def evidence(scope: np.ndarray) -> float:
    return HEAD_WEIGHT * float(scope[0]) + COSINE_WEIGHT * float(scope[2])


def probability(logit: float) -> float:
    return 1 / (1 + math.exp(-max(logit, -50)))


def says_nothing(text: str) -> bool:
    """No words, or only such as "[Music]", which recognisers write for sounds."""
    return len(text) < 1000 and not any(map(str.isalnum, _SOUND_EFFECT.sub("", text)))
