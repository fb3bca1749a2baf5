"""How much some words speak for being an entry's name, against being a name that the list lacks.

`scripts/fit_likeness.py` fitted the weights, on invented lists and the built-in noise.
"""

import json
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel, Levenshtein

from embrace_bert.understanding.candidates.forms import Form
from embrace_core.languages.phones import features

WEIGHTS_FILE = Path(__file__).with_suffix(".json")
FEATURES_PER_PHONE = 3
MOST_SURPRISE = 20
NATS_PER_PHONE = 2.0  # of a word that no name on the list has
MISHEARD = 0.4
LEAST_FOR_A_WHOLE_NAME = 2.0  # as log odds: the fit has seen no list in which thousands share one
LONGEST = 14  # phones, from which a name is no less likely to be hit by chance


class Likeness(NamedTuple):
    """The features of a pair. Distances are in phones or letters, and shares run from 0 to 1."""

    bias: float
    other_letters: float
    other_sound: float
    sound_distance: float
    sound_share: float
    letter_share: float  # only where the sound differs, as a name may be spelt in any way
    # Of the words that only one of the two has. So a shared word does not make "garage door" near "back door".
    differing_share: float
    unlike_word: float  # beside a shared word, how far that share is above what mishearing mostly does
    added_word: float
    # A differing word that is in another entry's name was most likely heard rightly.
    clear_word: float
    clear_word_share: float
    other_number: float
    added_number: float
    is_part: float
    length: float
    # How unlikely the words are in a new name that is made as those on the list are, and the size of the list.
    shared_surprise: float
    log_entries: float


def log_odds_of(pairs: Sequence[Likeness]) -> list[float]:
    """A weighted sum, less a few soft penalties that each weigh all the features: a short name forgives less."""
    weights = _weights()
    sums = np.fromiter(chain(*pairs), float).reshape(-1, len(Likeness._fields)) @ weights
    floors = [-np.inf if each.other_sound or each.is_part else LEAST_FOR_A_WHOLE_NAME for each in pairs]
    return np.maximum(sums[:, 0] - np.logaddexp(0, -sums[:, 1:]).sum(1), floors).tolist()


@cache
def _weights() -> np.ndarray:
    """[features, 1 + penalties]"""
    stored = json.loads(WEIGHTS_FILE.read_text("utf-8"))
    return np.array([stored[name] for name in Likeness._fields])


class Vocabulary(NamedTuple):
    """In how many of a list's entries each word is, by its phones."""

    counts: Counter[str]
    entries: int

    def surprise(self, words: Iterable[str]) -> float:
        """In nats."""
        each = (self.counts[word] / (self.entries + 1) + math.exp(-NATS_PER_PHONE * len(word[:6])) for word in words)
        return min(-sum(map(math.log, each)), MOST_SURPRISE)


def _distance(left: str, right: str) -> tuple[float, float]:
    left, right = features(left), features(right)
    distance = Levenshtein.distance(left, right)
    return distance / FEATURES_PER_PHONE, distance / max(len(left), len(right), 1)


def likeness(heard: Form, form: Form, vocabulary: Vocabulary) -> Likeness:
    distance, share = _distance(heard.phones, form.phones)
    added = [word for word in heard.words if word not in form.words] if distance else []
    lacking = [word for word in form.words if word not in heard.words] if distance else []
    differing_share = _distance("".join(added), "".join(lacking))[1]
    shared = [word for word in heard.words if word not in added]
    is_clear = bool(added) and all(word in vocabulary.counts for word in added)
    has_other_number = bool(distance and heard.numbers and heard.numbers != form.numbers)
    return Likeness(
        bias=1.0,
        other_letters=float(heard.letters != form.letters),
        other_sound=float(bool(distance)),
        sound_distance=distance,
        sound_share=share,
        letter_share=Indel.normalized_distance(heard.letters, form.letters) if distance else 0.0,
        differing_share=differing_share,
        unlike_word=max(differing_share - MISHEARD, 0) if shared and added and lacking else 0.0,
        added_word=float(bool(added) and not lacking),
        clear_word=float(is_clear),
        clear_word_share=differing_share if is_clear else 0.0,
        other_number=float(has_other_number and bool(form.numbers)),
        added_number=float(has_other_number and not form.numbers and not lacking),
        is_part=float(form.is_part),
        length=min(len(form.phones), LONGEST) / LONGEST,
        shared_surprise=vocabulary.surprise(shared),
        log_entries=math.log(vocabulary.entries),
    )
