from dataclasses import dataclass
from random import Random

from embrace_core.languages import ENGLISH, Language
from embrace_core.utterance import Insert, Utterance


@dataclass(frozen=True)
class Fillers:
    """Hesitate, or say a word twice, but never inside a slot."""

    rate: float = 0.1
    language: Language = ENGLISH

    def __call__(self, utterance: Utterance, rng: Random) -> Utterance:
        fillers = self.language.words["fillers"]
        return utterance.apply(
            Insert(word, word.text if word.text.isalpha() and rng.random() < 0.2 else rng.choice(fillers))
            for word in utterance.context_words
            if rng.random() < self.rate and word.text[0].isalpha()
        )
