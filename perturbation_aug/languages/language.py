"""The interface behind which all that depends on a language lies."""

import tomllib
from datetime import date
from functools import cache, cached_property, lru_cache
from itertools import islice, product
from pathlib import Path
from random import Random
from typing import cast

from perturbation_aug.languages.numbers import NumberWords
from perturbation_aug.languages.punctuation import without_punctuation
from perturbation_aug.languages.typed import READERS
from perturbation_aug.languages.typed.symbols import Symbols
from perturbation_aug.languages.words import NO_WORDS, Words

FOLDER = Path(__file__).parent
LONGEST_VALUE = 200


class Language:
    """By itself, a language of which we know nothing but its code. There is one object for each code."""

    has_lexicon = False

    def __init__(self, code: str) -> None:
        self.code = code
        self.pronounce = lru_cache(maxsize=50_000)(self._pronounce)
        self.carries_meaning = lru_cache(maxsize=50_000)(self._carries_meaning)
        self.symbols = cache(self._symbols)

    def __reduce__(self) -> tuple[object, tuple[str]]:
        from perturbation_aug.languages import get_language

        return get_language, (self.code,)

    @cached_property
    def words(self) -> Words:
        path = FOLDER / self.code / "words.toml"
        return cast(Words, tomllib.loads(path.read_text(encoding="utf-8"))) if path.is_file() else NO_WORDS

    @cached_property
    def numbers(self) -> NumberWords:
        return NumberWords(self.code)

    def _pieces(self, text: str) -> list[list[str]]:
        """Cut a text in lower case into pieces, each with the ways in which it may be said."""
        return [[text]]

    def say(self, written: str, rng: Random | None = None) -> str:
        """Give the words that are said for written ones. `rng` picks among readings; without it, the plainest."""
        if written.isalpha():
            return written.lower()
        pieces = self._pieces(written.lower())
        return without_punctuation(" ".join(rng.choice(ways) if rng and ways[1:] else ways[0] for ways in pieces))

    def readings(self, written: str, most: int) -> list[str]:
        """The ways to say a text, the plainest first."""
        ways = product(*map(dict.fromkeys, self._pieces(written.lower())))
        return [without_punctuation(" ".join(pieces)) for pieces in islice(ways, most)]

    def pronunciations(self, word: str) -> tuple[str, ...]:
        """The phones of one word as `say` gives it, the likeliest first. Empty where they cannot be told."""
        return ()

    def _pronounce(self, written: str) -> str:
        """Give the phones of a word or phrase."""
        if " " in written:  # so that each word is looked up once
            return "".join(map(self.pronounce, written.split()))
        return "".join(next(iter(self.pronunciations(word)), "") for word in self.say(written).split())

    @property
    def types(self) -> list[str]:
        """The types of value that can be read."""
        return [kind for kind in READERS if kind in self.words["symbols"]]

    def _symbols(self, kind: str) -> Symbols:
        return Symbols(kind, self.words, self.numbers)

    def read(self, kind: str, text: str, today: date) -> float | str | None:
        """The value of a type that `text` stands for, or None."""
        symbols = self.symbols(kind)(text) if len(text) <= LONGEST_VALUE else None
        return READERS[kind](symbols, today) if symbols else None

    def pronounce_ending(self, letters: str) -> str:
        """Give the phones of letters that go on from the start of a word."""
        return ""

    def log_probability(self, word: str, previous: str | None = None) -> float:
        """The natural logarithm of the probability of `word`, alone or after `previous`."""
        return 0.0

    def common_words(self, count: int) -> tuple[str, ...]:
        """The words that a recogniser is likely to write, the most frequent first."""
        return ()

    def synonyms(self, word: str) -> list[str]:
        return []

    def is_number(self, word: str) -> bool:
        return bool(self.types) and (self.numbers.value(word) is not None or word in self.numbers.ordinals)

    def _carries_meaning(self, word: str) -> bool:
        """Negations and numbers: dropping or rewording one would change what was asked."""
        text = word.lower().replace("’", "'").strip('.,;:!?"()')
        return (
            text in self.words["negations"] or any(map(str.isdigit, text)) or any(map(self.is_number, text.split("-")))
        )
