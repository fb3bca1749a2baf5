"""Whether an utterance is meant for this model at all."""

import math
import re

import numpy as np

# The evidence weighs the scope head's logit, the cosine to the nearest prototype, and the margin of the best intent's
# logit over the mean. Tuned on the CLINC150 dev rows, in and out of scope, and on SLURP's.
HEAD_WEIGHT, COSINE_WEIGHT, LOGIT_WEIGHT = 0.5, 12.0, 0.0
_SOUND_EFFECT = re.compile(r"\[[^\]]*\]|\([^)]*\)|\*[^*]*\*")


def evidence(scope: np.ndarray, logits: np.ndarray | None) -> float:
    margin = 0.0 if logits is None else float(logits.max() - logits.mean())
    return HEAD_WEIGHT * float(scope[0]) + COSINE_WEIGHT * float(scope[2]) + LOGIT_WEIGHT * margin


def probability(logit: float) -> float:
    return 1 / (1 + math.exp(-max(logit, -50)))


def says_nothing(text: str) -> bool:
    """No words, or only such as "[Music]", which recognisers write for sounds."""
    return len(text) < 1000 and not any(map(str.isalnum, _SOUND_EFFECT.sub("", text)))
