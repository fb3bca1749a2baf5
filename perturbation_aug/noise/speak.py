from dataclasses import dataclass
from random import Random

from perturbation_aug.spoken import say, without_punctuation
from perturbation_aug.utterance import Replace, Utterance


@dataclass(frozen=True)
class Speak:
    """Write a row as a recogniser would: lower case, no punctuation, and English numbers and times in words."""

    rate: float = 1.0
    numbers: bool = True

    def __call__(self, utterance: Utterance, rng: Random) -> Utterance:
        if rng.random() >= self.rate:
            return utterance
        said = (
            (word, say(word.text, rng) if self.numbers else without_punctuation(word.text.lower()))
            for word in utterance.words
        )
        spoken = utterance.apply(Replace(word, text) for word, text in said if text != word.text)
        return spoken if spoken.text else utterance
