"""Whole numbers in words and back, from unicode-rbnf and text2num."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from text_to_num import Token, find_numbers

if TYPE_CHECKING:
    from unicode_rbnf import FormatResult, RbnfEngine

LONGEST = 22  # words in one number
MOST_ORDINAL = 120


def _plain(spelt: str) -> str:
    return re.sub(r"[-,\s]+", " ", spelt.replace("\xad", "").lower())


class _Word(Token):
    def __init__(self, word: str) -> None:
        self._word = word

    def text(self) -> str:
        return self._word


class NumberWords:
    """With no code, it knows no words."""

    def __init__(self, code: str | None) -> None:
        self._code = code
        self.cardinal = lru_cache(maxsize=5000)(self._cardinal)
        self.value = lru_cache(maxsize=50_000)(self._value)

    @cached_property
    def _engine(self) -> "RbnfEngine":
        from unicode_rbnf import RbnfEngine  # slow to import, and many commands spell no number

        return RbnfEngine.for_language(str(self._code))

    def _spelt(self, number: int, purpose: str) -> "FormatResult":
        from unicode_rbnf import FormatPurpose

        return self._engine.format_number(number, FormatPurpose[purpose])

    def _cardinal(self, number: int) -> str:
        return _plain(self._engine.format_number(number).text)

    def ordinal(self, number: int) -> str:
        return _plain(self._spelt(number, "ORDINAL").text)

    def year(self, number: int) -> str:
        return _plain(self._spelt(number, "YEAR").text)

    def digits(self, digits: str) -> str:
        return " ".join(self.cardinal(int(digit)) for digit in digits if digit.isdigit())

    @cached_property
    def ordinals(self) -> dict[str, int]:
        """In every gender and case."""
        return {
            _plain(spelt): number
            for number in range(MOST_ORDINAL if self._code else 0, 0, -1)
            for spelt in self._spelt(number, "ORDINAL").text_by_ruleset.values()
        }

    def _value(self, words: str) -> int | None:
        """The whole number that all the words make together, or None."""
        unelided = words.replace("centott", "centoott")  # Italian, which text2num reads only so
        tokens = [_Word(word) for word in unelided.split()]
        for found in find_numbers(tokens, self._code, 0) if self._code else ():
            if (found.start, found.end) == (0, len(tokens)) and found.text.isdecimal():
                return int(found.text)
        return None

    def leading(self, words: Sequence[str]) -> tuple[int, int]:
        """The number with which `words` begin, and how many of them it takes: 0 if they begin with none."""
        found = (0, 0)
        for size in range(1, min(len(words), LONGEST) + 1):
            if not words[size - 1].isalpha() or size > found[1] + 2 or (size == 2 and found[0] == 0):
                break
            # A word such as "and" may link two parts of a number, but does not end it.
            if (value := self.value(" ".join(words[:size]))) is not None and (size == 1 or value != found[0]):
                found = (value, size)
        return found
