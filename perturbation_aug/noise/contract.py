"""What a noise is, and the two ways to combine them."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from embrace_core.languages import Language
from embrace_core.utterance import Utterance, Word

Noise = Callable[[Utterance, Random], Utterance]


def free_words(utterance: Utterance, language: Language) -> list[Word]:
    """The words that a noise may drop or reword."""
    return [word for word in utterance.context_words if not language.carries_meaning(word.text)]


@dataclass(frozen=True)
class Chain:
    """Apply each noise in turn."""

    noises: tuple[Noise, ...]

    def __call__(self, utterance: Utterance, rng: Random) -> Utterance:
        for noise in self.noises:
            utterance = noise(utterance, rng)
        return utterance


@dataclass(frozen=True)
class OneOf:
    """Apply one noise, drawn by weight."""

    noises: tuple[Noise, ...]
    weights: tuple[float, ...]

    def __call__(self, utterance: Utterance, rng: Random) -> Utterance:
        return rng.choices(self.noises, self.weights)[0](utterance, rng)
