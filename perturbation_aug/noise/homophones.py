from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from random import Random

from perturbation_aug.channel.lexicon import common_words, pronounce
from perturbation_aug.utterance import Replace, Utterance


@cache
def _spellings() -> dict[str, list[str]]:
    spellings = defaultdict(list)
    for word in common_words(40_000):
        spellings[pronounce(word)].append(word)
    return dict(spellings)


@dataclass(frozen=True)
class Homophones:
    """Swap words for others with the very same pronunciation: PSSAT's Hom-Sub."""

    rate: float = 0.4
    in_slots: bool = False

    def __call__(self, utterance: Utterance, rng: Random) -> Utterance:
        return utterance.apply(
            Replace(word, rng.choice(others))
            for word in (utterance.words if self.in_slots else utterance.context_words)
            if rng.random() < self.rate
            and word.text.isalpha()
            and (
                others := [other for other in _spellings().get(pronounce(word.text), ()) if other != word.text.lower()]
            )
        )
