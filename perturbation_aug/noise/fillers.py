from dataclasses import dataclass
from random import Random

from perturbation_aug.utterance import Insert, Utterance

_FILLERS = ("uh", "um", "uh", "um", "er", "ah", "oh", "like", "well", "so", "you know", "i mean", "and", "the", "a")


@dataclass(frozen=True)
class Fillers:
    """Hesitate, or say a word twice, but never inside a slot."""

    rate: float = 0.1

    def __call__(self, utterance: Utterance, rng: Random) -> Utterance:
        return utterance.apply(
            Insert(word, word.text if word.text.isalpha() and rng.random() < 0.2 else rng.choice(_FILLERS))
            for word in utterance.context_words
            if rng.random() < self.rate and word.text[0].isalpha()
        )
