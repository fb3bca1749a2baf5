from dataclasses import dataclass
from random import Random
from string import ascii_lowercase

from embrace_core.utterance import Replace, Utterance


@dataclass(frozen=True)
class RandomChars:
    """Add, remove or replace a letter in some words: PSSAT's Char-Random. The number of words stays the same."""

    rate: float = 0.15
    in_slots: bool = False

    def __call__(self, utterance: Utterance, rng: Random) -> Utterance:
        return utterance.apply(
            Replace(word, _change(word.text, rng))
            for word in (utterance.words if self.in_slots else utterance.context_words)
            if len(word.text) > 1 and word.text.isalpha() and rng.random() < self.rate
        )


def _change(word: str, rng: Random) -> str:
    at, letter = rng.randrange(len(word)), rng.choice(ascii_lowercase)
    return word[:at] + rng.choice((letter + word[at], "", letter)) + word[at + 1 :]
