"""The ways to say a name, as letters and as sounds."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from embrace_core.languages import Language

MOST_READINGS = 3
MOST_PRONUNCIATIONS = 4


class Form(NamedTuple):
    """One way to say a name, or a part of one."""

    letters: str
    phones: str
    words: tuple[str, ...]  # the phones of each
    numbers: tuple[str, ...]
    is_part: bool


def spoken_forms(text: str, language: Language) -> list[list[str]]:
    """The words of each reading, with short forms written out."""
    short = language.words["abbreviations"]
    return [[short.get(word, word) for word in reading.split()] for reading in language.readings(text, MOST_READINGS)]


def _letters(words: list[str]) -> str:
    return "".join(words).replace("'", "").casefold()


@lru_cache(maxsize=10_000)
def spellings_of(text: str, language: Language) -> tuple[str, ...]:
    """Each reading as `NameIndex.whole_names` spells it, the plainest first."""
    return tuple(map(_letters, spoken_forms(text, language)))


def letters_of(word: str, language: Language) -> str:
    return spellings_of(word, language)[0]


def forms_of(words: list[str], language: Language, is_part: bool = False) -> Iterator[Form]:
    """Where a word's sound is not known, its letters stand in."""
    ways = product(*(language.pronunciations(word) or (word,) for word in words))
    numbers = tuple(filter(language.is_number, words))
    return (Form(_letters(words), "".join(way), way, numbers, is_part) for way in islice(ways, MOST_PRONUNCIATIONS))


def parts_of(words: list[str], language: Language) -> Iterator[tuple[str, ...]]:
    """The runs of up to four words that could stand for the whole. None is cut off at a small word."""
    small = language.words["function_words"]
    for size in range(1, min(len(words), 5)):
        for start in range(len(words) - size + 1):
            part = words[start : start + size]
            if (part[0] not in small or not start) and part[-1] not in small and not all(map(language.is_number, part)):
                yield tuple(part)
