import math
from dataclasses import dataclass
from random import Random

from embrace_core.utterance import Replace, Utterance

_KEYS = {
    key: (row, column + row / 2)
    for row, keys in enumerate(("qwertyuiop", "asdfghjkl", "zxcvbnm"))
    for column, key in enumerate(keys)
}
_NEIGHBOURS = {
    key: [other for other, (y, x) in _KEYS.items() if other != key and abs(y - row) <= 1 and abs(x - column) <= 1]
    for key, (row, column) in _KEYS.items()
}


@dataclass(frozen=True)
class Typos:
    """Mistype words: a neighbouring key, two letters swapped, one dropped or one doubled. Digits stay."""

    rate: float = 0.2

    def __call__(self, utterance: Utterance, rng: Random) -> Utterance:
        return utterance.apply(
            Replace(word, text)
            for word in utterance.words
            if len(word.text) > 2 and (text := self._mistyped(word.text, rng)) != word.text
        )

    def _mistyped(self, word: str, rng: Random) -> str:
        """In a script without spaces, one "word" is a whole clause, and is mistyped as often as one."""
        for _ in range(1 if word.isascii() else math.ceil(len(word) / 8)):
            word = _mistype(word, rng) if rng.random() < self.rate else word
        return word


def _mistype(word: str, rng: Random) -> str:
    letters = [at for at, char in enumerate(word) if char.isalpha()]
    if not letters:
        return word
    at = rng.choice(letters)
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    slip = rng.random()
    if slip < 0.4 and letter.lower() in _NEIGHBOURS:
        key = rng.choice(_NEIGHBOURS[letter.lower()])
        return head + (key.upper() if letter.isupper() else key) + tail
    if slip < 0.6 and tail[:1].isalpha():
        return head + tail[0] + letter + tail[1:]
    return head + tail if slip < 0.8 else head + letter * 2 + tail
