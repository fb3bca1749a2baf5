"""The categories that code gives, as no list of words could.

- `n`: a whole number in digits or words, as a string of digits with any zeros before it. `figures`: the same in digits.
- `first_digit`: the first word of a longer number, as the "five" of "two point five million".
- `decimal`: an amount that is written with marks, as "1,200.50", "2 100" or "½".
- `nth`: an ordinal in words.
- `word`: any word. `letters`: one that can only be letters, as "K", "KR" or the "kr" of "kr47". `maybe_letters`: "kr".
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, lru_cache

from embrace_core.languages import Language, get_language
from embrace_core.typed.grammar.chart import Item
from embrace_core.typed.grammar.rules import Grammar, tables_of
from embrace_core.typed.grammar.tokens import FRACTIONS, Token, folded
from embrace_core.typed.meanings.spelling import O_OR_ZERO
from embrace_core.typed.setting import Setting

CATEGORIES = ("n", "figures", "first_digit", "decimal", "nth", "word", "letters", "maybe_letters")
LONGEST_ORDINAL, MOST_LETTERS = 4, 6
_FRACTION = re.compile(f"[{FRACTIONS}]")


@cache
def _written_amount(mark: str) -> re.Pattern[str]:
    """The other mark parts thousands. Where it cannot, as in "2.5" for German, it is taken for the decimal mark."""
    other = "," if mark == "." else "."
    grouped = rf"[1-9]\d{{0,2}}(?:(?P<gap>[{other}'’ \u00a0\u202f\u2009])\d{{3}})(?:(?P=gap)\d{{3}})*"
    unmistakable = r"[1-9]\d{0,2}(?:,\d{3}){2,}|[1-9]\d?(?:,\d\d)+,\d{3}"
    whole = rf"(?P<whole>{grouped}|{unmistakable}|\d*)"
    return re.compile(rf"{whole}(?:[{mark}.](?P<decimals>\d{{1,15}}))?(?!\d|[.,]\d)")


@cache
def _ordinals(code: str) -> dict[str, int]:
    ordinals = get_language(code).numbers.ordinals
    return {gap.join(map(folded, words.split())): number for words, number in ordinals.items() for gap in (" ", "")}


@cache
def _words_of_ordinals(code: str) -> set[str]:
    return {word for words in _ordinals(code) for word in words.split()}


@cache
def _with_accents(code: str) -> dict[str, str]:
    """The number words that text2num knows only with them."""
    language = get_language(code)
    said = map(language.numbers.cardinal, (*range(101), 10**6, 2 * 10**6) if language.has_words else ())
    return {folded(word): word for each in said for word in each.split() if not word.isascii()}


@lru_cache(maxsize=20_000)
def _as_text2num_spells(word: str, code: str) -> str:
    word = _with_accents(code).get(folded(word), word)
    for pattern, replacement in tables_of(code)["settings"]["respellings"].items():
        word = re.sub(pattern, replacement, word)
    return word


def is_number(word: str, language: Language) -> bool:
    if not word.isalpha():
        return word.isdecimal()
    return language.numbers.value(_as_text2num_spells(word, language.code)) is not None


def is_ordinal(word: str, language: Language) -> bool:
    """Or a word of one."""
    return word in _words_of_ordinals(language.code)


class Numerals:
    def __init__(
        self, text: str, tokens: Sequence[Token], language: Language, grammar: Grammar, setting: Setting
    ) -> None:
        self._text, self._tokens, self._language, self._grammar = text, tokens, language, grammar
        self._amount = _written_amount(setting.decimal_mark)
        self._words = [token.word for token in tokens]
        self._spelt = [_as_text2num_spells(token.spelt, language.code) for token in tokens]

    def __call__(self, at: int) -> Iterator[Item]:
        word, wanted = self._words[at], self._grammar.categories
        if word.isdecimal():
            yield from (("n", word, at + 1), ("figures", word, at + 1))
        if not word.isalpha():
            yield from self._decimal(at) if "decimal" in wanted else ()
            return
        number, size = self._language.numbers.leading(self._spelt[at:])
        if size and len(word) == 1 and "word" in wanted:  # the "o" of "four o seven"
            yield "letters", "O" if self._text[self._tokens[at].start].isupper() else O_OR_ZERO, at + 1
            return
        if size > 1 and "digits" in wanted and self._runs_into_digits(number, at + size):
            number, size = number - number % 10, size - 1
        if size:
            yield "n", str(number), at + size
        if size > 1 and (first := self._language.numbers.value(self._spelt[at])) is not None and first < 10:
            yield "first_digit", str(first), at + 1
        for end in range(at + 1, min(at + LONGEST_ORDINAL, len(self._words)) + 1) if "nth" in wanted else ():
            if place := _ordinals(self._language.code).get(" ".join(self._words[at:end])):
                yield "nth", place, end
        if "word" in wanted:
            yield from (("word", word, at + 1), *self._letters(at, is_number=bool(size)))

    def _runs_into_digits(self, number: int, end: int) -> bool:
        """In "eight hundred five five five", the first five is a digit as the others are."""
        value = self._language.numbers.value
        is_digit_next = end < len(self._words) and self._words[end].isalpha() and value(self._spelt[end]) in range(10)
        return is_digit_next and 0 < number % 100 < 10 and value(self._spelt[end - 2]) is not None

    def _decimal(self, at: int) -> Iterator[Item]:
        word, _, start, end, _ = self._tokens[at]
        if _FRACTION.fullmatch(word):
            yield "decimal", Fraction(unicodedata.numeric(word)).limit_denominator(10), at + 1
            return
        found = None if self._text[start - 1 : start].isdecimal() else self._amount.match(self._text, start)
        if found and found.end() > end and len(whole := re.sub(r"\D", "", found["whole"])) <= 15:
            amount = Fraction(f"{folded(whole or '0')}.{folded(found['decimals'] or '0')}")
            yield "decimal", amount, sum(token.start < found.end() for token in self._tokens)

    def _letters(self, at: int, is_number: bool) -> Iterator[Item]:
        word, _, start, end, _ = self._tokens[at]
        if not word.isascii() or len(word) > MOST_LETTERS or is_number:
            return
        touches_digit = any(map(str.isdecimal, self._text[max(start - 1, 0) : start] + self._text[end : end + 1]))
        is_capitals = self._text[start:end].isupper() and word != "i"
        is_a_word = len(word) > 2 and word in self._grammar.words
        is_small = any(word in self._language.words[kind] for kind in ("function_words", "fillers", "negations"))
        could_be_letters = len(word) <= 2 or not re.search("[aeiouy]", word)
        if touches_digit or (is_capitals and not is_a_word) or (len(word) == 1 and not is_small):
            yield "letters", word.upper(), at + 1
        elif len(word) == 1 or (could_be_letters and not (is_a_word or is_small)):
            yield "maybe_letters", word.upper(), at + 1
