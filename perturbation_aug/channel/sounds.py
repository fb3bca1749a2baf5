"""Mishear by sound: cut a run of phones in new places, and pick a likely word for each piece."""

import math
from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import pairwise
from random import Random

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from perturbation_aug.channel.alignment import graded
from perturbation_aug.channel.lexicon import CODE, PHONES, VOWELS, common_words, log_probability, pronounce

# How often each said phone was heard as each other. "" stands for no phone, on either side.
PhoneCounts = Mapping[str, Mapping[str, int]]

_LONGEST = 12
_SHORTLIST = 200
_CHOICES = 24
_CUT = 0.6


@cache
def _vocabulary(extra: frozenset[str]) -> tuple[list[str], list[str], np.ndarray, np.ndarray, np.ndarray]:
    words = [word for word in [*common_words(), *sorted(extra.difference(common_words()))] if 0 < len(pronounce(word)) <= _LONGEST]
    sounds = [pronounce(word) for word in words]
    padded = "".join(sound.ljust(_LONGEST, "A") for sound in sounds).encode()
    phones = np.frombuffer(padded, np.uint8).reshape(-1, _LONGEST) - ord("A")
    return words, list(map(graded, sounds)), phones, np.array(list(map(len, sounds))), np.array(list(map(log_probability, words)))


class SoundAlikes:
    """A noisy channel over phones, with the language model as its prior.

    `heard` counts the words that one recogniser wrote, and draws the prior towards them.
    """

    def __init__(self, counts: PhoneCounts, heard: Mapping[str, int]) -> None:
        self._words, self._graded, self._phones, self._lengths, prior = _vocabulary(frozenset(heard))
        total = sum(heard.values())
        seen = np.array([heard.get(word, 0) for word in self._words])
        self._bias = np.log((seen + 5000 * np.exp(prior)) / (total + 5000)) - prior
        self._prior = prior + self._bias
        self._substitute, self._delete, self._insert = _log_odds(counts)
        self._candidates = lru_cache(maxsize=20_000)(self._find_candidates)

    def mishear(self, said: str, previous: str | None, clarity: float, rng: Random) -> str:
        """Give words that sound like `said`. The lower the `clarity`, the more the language model decides."""
        heard = []
        for piece in _cut(pronounce(said), rng):
            words, sound, bias = self._candidates(piece)
            weights = [
                math.exp(clarity * fit + shift + log_probability(word, previous)) if word != said else 0.0
                for word, fit, shift in zip(words, sound, bias, strict=True)
            ]
            previous = rng.choices(words, weights)[0]
            heard.append(previous)
        return " ".join(heard)

    def _find_candidates(self, piece: str) -> tuple[tuple[str, ...], tuple[float, ...], tuple[float, ...]]:
        distance = process.cdist([graded(piece)], self._graded, scorer=Levenshtein.distance)[0]
        # The last term breaks ties, which argpartition would settle differently on different processors.
        rough = distance - 0.35 * self._prior + np.arange(len(distance)) * 1e-9
        near = np.sort(np.argpartition(rough, _SHORTLIST)[:_SHORTLIST])
        phones = self._phones[near]
        # Weighted edit distance to all near words at once. Insertions along a row are a running maximum.
        inserted = np.concatenate([np.zeros((len(near), 1)), self._insert[phones].cumsum(1)], axis=1)
        row = inserted
        for said in np.frombuffer(piece.encode(), np.uint8) - ord("A"):
            step = row + self._delete[said]
            np.maximum(step[:, 1:], row[:, :-1] + self._substitute[said][phones], out=step[:, 1:])
            row = np.maximum.accumulate(step - inserted, axis=1) + inserted
        fit = row[np.arange(len(near)), self._lengths[near]]
        best = np.argsort(-(fit + 0.7 * self._prior[near]), kind="stable")[:_CHOICES]
        chosen = near[best]
        return tuple(self._words[at] for at in chosen), tuple((fit[best] - fit[best].max()).tolist()), tuple(self._bias[chosen].tolist())


def _log_odds(counts: PhoneCounts) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """How much likelier each heard phone is for a said one than by chance, and the same for losses and additions."""
    names = [*PHONES, ""]
    table = np.array([[counts.get(said, {}).get(heard, 0) for heard in names] for said in names], float)
    codes = [graded(CODE[phone]) for phone in PHONES]
    table[:-1, :-1] += [[(8, 1, 0.2, 0.01)[Levenshtein.distance(left, right)] for right in codes] for left in codes]
    table[-1] += 1
    table[:, -1] += 1
    by_chance = table[:, :-1].sum(0) / table[:, :-1].sum()
    given = table[:-1] / table[:-1].sum(1, keepdims=True)
    return np.log(given[:, :-1] / by_chance), np.log(given[:, -1]), np.log(table[-1, :-1] / table[:-1].sum() / by_chance)


def _cut(phones: str, rng: Random) -> list[str]:
    """Cut between some syllables, which is how words come to be split and merged."""
    cuts = [0]
    for left, right in pairwise(at for at, phone in enumerate(phones) if phone in VOWELS):
        if rng.random() < _CUT or right - cuts[-1] > 6:
            cuts.append(rng.randint(left + 1, right))
    return [phones[start:end] for start, end in pairwise([*cuts, len(phones)]) if end > start]
