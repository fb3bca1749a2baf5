"""Mishear by sound: cut a run of phones in new places, and pick a likely word for each piece."""

import math
from array import array
from bisect import bisect
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from random import Random

import numpy as np
from rapidfuzz.distance import Levenshtein

from embrace_core.languages import Language
from embrace_core.languages.phones import CODE, PHONES, VOWELS, graded
from perturbation_aug.channel.channel import Channel

# How often each said phone was heard as each other. "" stands for no phone, on either side.
PhoneCounts = Mapping[str, Mapping[str, int]]

_VOCABULARY = 16_000
_LONGEST = 12  # phones in a word
_CHOICES = 20  # words drawn from, for each piece
# These were tuned on pocketsphinx's transcripts of held-out Snips training rows.
_CUT = 0.7  # the probability of a cut between two syllables
_LONGEST_PIECE = 6  # phones, after which there is always a cut
_SHIFT = 1.5  # the cost of a phone that is one place off
_CLARITY = 1.7  # the power to which a word's likeness in sound is raised
_FREQUENCY = 0.6  # and its frequency
_PRIOR_WORDS = 5000  # how many of a recogniser's own words weigh as much as the language's frequencies
_PSEUDO_COUNTS = {0: 8, 1: 1, 2: 0.2, 3: 0.01}  # for a confusion, by the distance between the two phones


class SoundAlikes:
    """A noisy channel over phones, with word frequencies as its prior.

    `heard` counts the words that one recogniser wrote, and draws the prior towards them.
    """

    def __init__(self, counts: PhoneCounts, heard: Mapping[str, int], language: Language) -> None:
        self._pronounce = pronounce = language.pronounce
        common = language.common_words(_VOCABULARY)
        known = [*common, *sorted(set(heard).difference(common))]
        usable = (word for word in known if 0 < len(pronounce(word)) <= _LONGEST)
        self._words = sorted(usable, key=lambda word: len(pronounce(word)))
        sounds = [pronounce(word) for word in self._words]
        padded = "".join(sound.ljust(_LONGEST, chr(ord("A") + len(PHONES))) for sound in sounds).encode()
        self._phones = (np.frombuffer(padded, np.uint8).reshape(-1, _LONGEST) - ord("A")).T.copy()
        self._lengths = np.array(list(map(len, sounds)))
        prior = np.array(list(map(language.log_probability, self._words)))
        seen = np.array([heard.get(word, 0) for word in self._words])
        smoothed = (seen + _PRIOR_WORDS * np.exp(prior)) / (seen.sum() + _PRIOR_WORDS)
        self._prior = (_FREQUENCY * np.log(smoothed)).astype(np.float32)
        self._substitute, self._delete, self._insert = _log_odds(counts)
        self._lost = dict(zip(CODE.values(), np.exp(self._delete).tolist(), strict=True))
        self._phone_fit = cache(self._phone_fit)  # type: ignore[method-assign]
        self._length_fit = cache(self._length_fit)  # type: ignore[method-assign]
        self._candidates = lru_cache(maxsize=30_000)(self._candidates)  # type: ignore[method-assign]

    def mishear(self, said: str, loss: float, rng: Random, cut: float = _CUT) -> str:
        """Give other words that sound like `said`, losing phones `loss` times as often as the recogniser does."""
        whole = self._pronounce(said)
        left = "".join([phone for phone in whole if rng.random() >= loss * self._lost[phone]])
        heard = []
        for piece in _cut(left or whole, cut, rng):
            words, weights = self._candidates(piece, said if piece == whole else None)
            heard.append(words[bisect(weights, rng.random() * weights[-1], hi=len(words) - 1)])
        return " ".join(heard)

    def _phone_fit(self, phone: str, position: int) -> np.ndarray:
        """For every word, how well its phones at or beside `position` explain this one.

        Summed over a piece, this is an edit distance without the search for a path, and ten times cheaper.
        """
        said = ord(phone) - ord("A")
        odds = np.append(self._substitute[said], -np.inf)
        fit = np.full(len(self._words), self._delete[said])
        for at in range(max(position - 1, 0), min(position + 2, _LONGEST)):
            fit = np.maximum(fit, odds[self._phones[at]] - _SHIFT * abs(at - position))
        return fit.astype(np.float32)

    def _length_fit(self, length: int) -> np.ndarray:
        """How well each word's length suits a piece's, with its prior. It stops short of the words far too long."""
        extra = self._lengths[self._lengths <= length + 2] - length
        return (np.where(extra > 0, extra * self._insert, extra * _SHIFT) + self._prior[: len(extra)]).astype(
            np.float32
        )

    def _candidates(self, piece: str, but: str | None) -> tuple[Sequence[str], Sequence[float]]:
        """The likeliest words for a piece, and their cumulative weights."""
        score = self._length_fit(len(piece)).copy()
        for position, phone in enumerate(piece[:_LONGEST]):
            score += self._phone_fit(phone, position)[: len(score)]
        best = np.flatnonzero(score >= _worst_choice(score[::8]))  # a sample's bar is never above the true one
        best = best[score[best] >= _worst_choice(score[best])]
        drawn = _CLARITY * score[best] - (_CLARITY - 1) * self._prior[best]
        words, weights = tuple(map(self._words.__getitem__, best.tolist())), np.exp(drawn - drawn.max())
        if but in words:
            weights[words.index(but)] = 0
        return words, array("f", weights.cumsum().tolist())


@lru_cache(maxsize=8)
def sound_alikes(channel: Channel, language: Language) -> SoundAlikes:
    return SoundAlikes(channel.phones, channel.heard_words(), language)


def _worst_choice(scores: np.ndarray) -> float:
    return np.partition(scores, -_CHOICES)[-_CHOICES]


def _log_odds(counts: PhoneCounts) -> tuple[np.ndarray, np.ndarray, float]:
    """How much likelier each heard phone is for a said one than by chance, and the same for losses and additions."""
    names = [*PHONES, ""]
    table = np.array([[counts.get(said, {}).get(heard, 0) for heard in names] for said in names], float)
    codes = [graded(CODE[phone]) for phone in PHONES]
    table[:-1, :-1] += [[_PSEUDO_COUNTS[Levenshtein.distance(left, right)] for right in codes] for left in codes]
    table[-1] += 1
    table[:, -1] += 1
    by_chance = table[:, :-1].sum(0) / table[:, :-1].sum()
    given = table[:-1] / table[:-1].sum(1, keepdims=True)
    return np.log(given[:, :-1] / by_chance), np.log(given[:, -1]), math.log(table[-1].sum() / table[:-1].sum())


def _cut(phones: str, probability: float, rng: Random) -> list[str]:
    """Cut between some syllables, which is how words come to be split and merged."""
    cuts = [0]
    for left, right in pairwise(at for at, phone in enumerate(phones) if phone in VOWELS):
        if rng.random() < probability or right - cuts[-1] > _LONGEST_PIECE:
            cuts.append(rng.randint(left + 1, right))
    return [phones[start:end] for start, end in pairwise([*cuts, len(phones)]) if end > start]
