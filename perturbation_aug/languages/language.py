"""The interface behind which all that depends on a language lies."""

import tomllib
from functools import cached_property
from pathlib import Path
from random import Random
from typing import cast

from perturbation_aug.languages.punctuation import without_punctuation
from perturbation_aug.languages.words import Words

FOLDER = Path(__file__).parent


class Language:
    """By itself, a language of which we know nothing but its code. There is one object for each code."""

    has_lexicon = False

    def __init__(self, code: str) -> None:
        self.code = code

    def __reduce__(self) -> tuple[object, tuple[str]]:
        from perturbation_aug.languages import get_language

        return get_language, (self.code,)

    @cached_property
    def words(self) -> Words:
        return cast(Words, tomllib.loads((FOLDER / self.code / "words.toml").read_text(encoding="utf-8")))

    def say(self, written: str, rng: Random | None = None) -> str:
        """Give the words that are said for written ones. `rng` picks among readings; without it, the plainest."""
        return without_punctuation(written.lower())

    def pronounce(self, written: str) -> str:
        """Give the phones of a word or phrase, or none where they cannot be told."""
        return ""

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

    def carries_meaning(self, word: str) -> bool:
        """Negations and numbers: dropping or rewording one would change what was asked."""
        return any(map(str.isdigit, word))
