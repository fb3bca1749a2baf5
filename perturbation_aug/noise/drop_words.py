from dataclasses import dataclass
from random import Random

from embrace_core.languages import ENGLISH, Language
from embrace_core.utterance import Delete, Utterance
from perturbation_aug.noise.contract import free_words


@dataclass(frozen=True)
class DropWords:
    """Leave out context words of at most `longest` letters: PSSAT's Word-Del. One word always stays."""

    rate: float = 0.15
    longest: int = 100
    language: Language = ENGLISH

    def __call__(self, utterance: Utterance, rng: Random) -> Utterance:
        dropped = [
            word
            for word in free_words(utterance, self.language)
            if len(word.text) <= self.longest and rng.random() < self.rate
        ]
        return utterance.apply(map(Delete, dropped[: len(utterance.words) - 1]))
