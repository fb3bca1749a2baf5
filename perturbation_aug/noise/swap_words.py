from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from perturbation_aug.noise.contract import free_words
from perturbation_aug.utterance import Replace, Utterance


@dataclass(frozen=True)
class SwapWords:
    """Put one of its `choices` in place of a context word. The keys are in lower case."""

    choices: Mapping[str, Sequence[str]]
    rate: float = 0.3

    def __call__(self, utterance: Utterance, rng: Random) -> Utterance:
        return utterance.apply(
            Replace(word, rng.choice(choices))
            for word in free_words(utterance)
            if (choices := self.choices.get(word.text.lower())) and rng.random() < self.rate
        )
