"""What a noise is, and the two ways to combine them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from random import Random

from perturbation_aug.spoken import NUMBER_WORDS
from perturbation_aug.utterance import Utterance, Word

Noise = Callable[[Utterance, Random], Utterance]

_NEGATIONS = frozenset(
    "no not never none nothing nobody neither nor without cannot nope 't dont doesnt didnt isnt arent wasnt "
    "werent cant couldnt wont wouldnt shouldnt mustnt havent hasnt hadnt aint".split()
)


@lru_cache(maxsize=50_000)
def carries_meaning(word: str) -> bool:
    """Negations and numbers: dropping or rewording one would change what was asked."""
    text = word.lower().replace("’", "'").strip('.,;:!?"()')
    return (
        text in _NEGATIONS
        or text.endswith("n't")
        or any(map(str.isdigit, text))
        or not NUMBER_WORDS.isdisjoint(text.split("-"))
    )


def free_words(utterance: Utterance) -> list[Word]:
    """The words that a noise may drop or reword."""
    return [word for word in utterance.context_words if not carries_meaning(word.text)]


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
