"""A word with another ending: "lights" for "light", or "spielen" for "spiel". Endings are said most faintly."""

import math
from bisect import bisect_left
from functools import cache, lru_cache
from random import Random

from embrace_core.languages import Language

VOCABULARY = 30_000
SHORTEST_STEM, MOST_DROPPED, MOST_ADDED = 4, 2, 3  # letters
FREQUENCY = 0.5  # the power to which a word's is raised


@cache
def _in_order(language: Language) -> list[str]:
    return sorted(language.common_words(VOCABULARY))


@lru_cache(maxsize=30_000)
def _relatives(word: str, language: Language) -> dict[str, float]:
    """With their weights. The fewer letters change, the likelier."""
    words, found = _in_order(language), {}
    for kept in range(max(len(word) - MOST_DROPPED, SHORTEST_STEM), len(word) + 1):
        stem = word[:kept]
        for other in words[bisect_left(words, stem) : bisect_left(words, stem + "\U0010ffff")]:
            if other != word and len(other) <= kept + MOST_ADDED:
                changed = len(word) + len(other) - 2 * kept
                found[other] = math.exp(FREQUENCY * language.log_probability(other) - changed)
    return found


def with_another_ending(word: str, language: Language, rng: Random) -> str | None:
    """None where the lexicon has no such word."""
    relatives = _relatives(word.lower(), language)
    return rng.choices(list(relatives), list(relatives.values()))[0] if relatives else None
