from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from random import Random

from embrace_core.languages import ENGLISH, Language
from embrace_core.utterance import Replace, Utterance


@cache
def _spellings(language: Language) -> dict[str, list[str]]:
    spellings = defaultdict(list)
    for word in language.common_words(40_000):
        spellings[language.pronounce(word)].append(word)
    return dict(spellings)


@dataclass(frozen=True)
class Homophones:
    """Swap words for others with the very same pronunciation: PSSAT's Hom-Sub."""

    rate: float = 0.4
    in_slots: bool = False
    language: Language = ENGLISH

    def __call__(self, utterance: Utterance, rng: Random) -> Utterance:
        return utterance.apply(
            Replace(word, rng.choice(others))
            for word in (utterance.words if self.in_slots else utterance.context_words)
            if rng.random() < self.rate and word.text.isalpha() and (others := self._others(word.text))
        )

    def _others(self, word: str) -> list[str]:
        spellings = _spellings(self.language).get(self.language.pronounce(word), ())
        return [other for other in spellings if other != word.lower()]
