from dataclasses import dataclass
from random import Random

from perturbation_aug.languages import ENGLISH, Language
from perturbation_aug.utterance import Replace, Utterance


@dataclass(frozen=True)
class Speak:
    """Write a row as a recogniser would: lower case, no punctuation, and numbers and times in words."""

    rate: float = 1.0
    language: Language = ENGLISH

    def __call__(self, utterance: Utterance, rng: Random) -> Utterance:
        if rng.random() >= self.rate:
            return utterance
        said = ((word, self.language.say(word.text, rng)) for word in utterance.words)
        spoken = utterance.apply(Replace(word, text) for word, text in said if text != word.text)
        return spoken if spoken.text else utterance
