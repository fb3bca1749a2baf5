"""The interface behind which all that depends on a language lies."""

import tomllib
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice, product
from pathlib import Path
from random import Random
from typing import cast

from embrace_core.languages import frequencies
from embrace_core.languages.numbers import NumberWords
from embrace_core.languages.punctuation import without_punctuation
from embrace_core.languages.speaking import Speaker, plain_patterns
from embrace_core.languages.spelling import Spelling
from embrace_core.languages.words import Background, Words
from embrace_core.languages.wrapping_words import WrappingWords
from embrace_core.languages.writing import written_numbers

FOLDER = Path(__file__).parent


class Language:
    """A language as its folder describes it. One with no folder has only `defaults.toml`, which names no word.

    There is one object for each code and region.
    """

    region = ""

    def __init__(self, code: str) -> None:
        self.code, self.has_words = code, (FOLDER / code / "words.toml").is_file()
        self.pronunciations = lru_cache(maxsize=50_000)(self._pronunciations)
        self.pronounce = lru_cache(maxsize=50_000)(self._pronounce)
        self.carries_meaning = lru_cache(maxsize=50_000)(self._carries_meaning)

    def __reduce__(self) -> tuple[object, tuple[str]]:
        from embrace_core.languages import get_language

        return get_language, (self.tag,)

    def __repr__(self) -> str:
        return f"Language({self.tag!r})"

    @property
    def tag(self) -> str:
        """With its region, if it has one."""
        return f"{self.code}-{self.region}" if self.region else self.code

    @cached_property
    def words(self) -> Words:
        paths = [FOLDER / "defaults.toml", *([FOLDER / self.code / "words.toml"] if self.has_words else [])]
        return cast(
            Words, {key: value for path in paths for key, value in tomllib.loads(path.read_text("utf-8")).items()}
        )

    @cached_property
    def background(self) -> Background:
        """A language with no folder borrows the English sentences, which a multilingual encoder partly carries over."""
        stored = tomllib.loads(
            (FOLDER / (self.code if self.has_words else "en") / "background.toml").read_text("utf-8")
        )
        return cast(Background, {kind: lines.splitlines() for kind, lines in stored.items()})

    @cached_property
    def wrapping_words(self) -> WrappingWords:
        stored = (FOLDER / self.code / "wrappings.toml").read_text("utf-8") if self.has_words else ""
        return cast(WrappingWords, tomllib.loads(stored))

    # Saying and writing

    @cached_property
    def numbers(self) -> NumberWords:
        return NumberWords(self.code if self.has_words else None)

    @cached_property
    def _speaker(self) -> Speaker:
        return Speaker(plain_patterns(self.words, self.numbers), self.words["signs"])

    def _pieces(self, written: str) -> list[list[str]]:
        return self._speaker(written.lower()) if self.has_words else [[written.lower()]]

    def say(self, written: str, rng: Random | None = None) -> str:
        """Give the words that are said for written ones. `rng` picks among readings; without it, the plainest."""
        if written.replace(" ", "").isalpha():
            return " ".join(written.lower().split())
        chosen = (rng.choice(ways) if rng and ways[1:] else ways[0] for ways in self._pieces(written))
        return without_punctuation(" ".join(chosen))

    def readings(self, written: str, most: int) -> list[str]:
        """The ways to say a text, the plainest first."""
        ways = product(*map(dict.fromkeys, self._pieces(written)))
        return [without_punctuation(" ".join(pieces)) for pieces in islice(ways, most)]

    def write_numbers(self, said: Sequence[str], rng: Random) -> Iterator[tuple[int, int, str]]:
        return written_numbers(said, self.words, self.numbers, rng)

    # Sounds

    @cached_property
    def spelling(self) -> Spelling:
        return Spelling(self.words["spelling"])

    def _pronunciations(self, word: str) -> tuple[str, ...]:
        """The phones of one word as `say` gives it, the likeliest first. None for another script."""
        return (phones,) if (phones := self.spelling.sounds(word)) else ()

    def is_made_up(self, word: str) -> bool:
        """Whether the pronouncing dictionary lacks it, in a language that has one."""
        return False

    def _pronounce(self, written: str) -> str:
        """Give the phones of a word or phrase."""
        if " " in written:  # so that each word is looked up once
            return "".join(map(self.pronounce, written.split()))
        return "".join(next(iter(self.pronunciations(word)), "") for word in self.say(written).split())

    # The lexicon

    @property
    def has_lexicon(self) -> bool:
        """Whether it is known which words there are, and how common. The three methods below need that."""
        return self.has_words and frequencies.installed()

    def log_probability(self, word: str, previous: str | None = None) -> float:
        """The natural logarithm of the probability of `word`, after `previous` if the language has a model of pairs."""
        return frequencies.log_probability(word, self.code)

    def common_words(self, count: int) -> tuple[str, ...]:
        """The words that a recogniser is likely to write, the most frequent first."""
        return frequencies.common_words(count, self.code)

    def synonyms(self, word: str) -> list[str]:
        return []

    # Meaning

    def is_number(self, word: str) -> bool:
        return self.numbers.value(word) is not None or word in self.numbers.ordinals or word.isdigit()

    def negates(self, word: str) -> bool:
        return word in self.words["negations"]

    def _carries_meaning(self, word: str) -> bool:
        """Negations and numbers: dropping or rewording one would change what was asked."""
        text = word.lower().replace("’", "'").strip('.,;:!?"()')
        return self.negates(text) or any(map(str.isdigit, text)) or any(map(self.is_number, text.split("-")))
