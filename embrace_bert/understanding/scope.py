"""Whether an utterance is meant for this model at all."""

import math
import re
from collections.abc import Sequence

import numpy as np

from perturbation_aug.languages import Language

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


def absent_moods(plain_rows: Sequence[str], language: Language) -> list[str]:
    moods = language.words["moods"]
    return [name for name, mood in moods.items() if not any(re.search(mood["shown"], plain) for plain in plain_rows)]


def is_in_mood(plain: str, names: Sequence[str], language: Language) -> bool:
    """A question about a lamp is much like a request to switch it, and sentence vectors hardly tell them apart."""
    return any(re.search(mood["said"], plain) for name, mood in language.words["moods"].items() if name in names)
