import math
from dataclasses import dataclass
from functools import lru_cache
from random import Random

from embrace_core.languages import ENGLISH, Language
from embrace_core.utterance import Insert, Utterance


@lru_cache(maxsize=20_000)
def _fitting(left: str, right: str, language: Language) -> tuple[tuple[str, ...], tuple[float, ...]]:
    log_probability, candidates = language.log_probability, language.common_words(500)
    fits = sorted((log_probability(word, left) + log_probability(right, word), word) for word in candidates)
    best = [(fit, word) for fit, word in fits[-20:] if not language.carries_meaning(word)]
    return tuple(word for _, word in best), tuple(math.exp(fit / 2) for fit, _ in best)


@dataclass(frozen=True)
class InsertWords:
    """Add words that fit between their neighbours, by the language model: PSSAT's Word-Insert."""

    rate: float = 0.15
    language: Language = ENGLISH

    def __call__(self, utterance: Utterance, rng: Random) -> Utterance:
        before = ["<s>", *(word.text.lower() for word in utterance.words)]
        return utterance.apply(
            Insert(word, rng.choices(*fitting)[0])
            for word in utterance.context_words
            if rng.random() < self.rate
            and word.text[0].isalpha()
            and (fitting := _fitting(before[word.position], word.text.lower(), self.language))[0]
        )
