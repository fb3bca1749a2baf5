"""Cut a text into the words, runs of digits and marks that rules speak of."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

DASH, MINUS = "-", "−"
MOST_PIECES = 3  # of a compound
FRACTIONS = "¼-¾⅐-⅞"
TOKEN = re.compile(rf"\d+|(?:[^\W\d_{FRACTIONS}][\u0300-\u036f]*)+|\S")
_DASHES = "-‐‑‒–—−"
_UNSPOKEN = "!?¡¿;…()[]\"'’‘`´“”„«»\u00ad\u200b\u200e\u200f\ufeff"


class Token(NamedTuple):
    """`word` is folded, and `spelt` keeps its accents.

    A dash that does not stand between digits may be a hyphen, so a rule may take it or leave it.
    """

    word: str
    spelt: str
    start: int
    end: int
    follows_dash: bool = False


@lru_cache(maxsize=20_000)
def folded(word: str) -> str:
    """In lower case, with Western digits, and without accents, which people leave out when they type."""
    if word.isdecimal():
        return "".join(str(int(digit)) for digit in word)
    if not word[0].isalpha():
        return word
    return "".join(each for each in unicodedata.normalize("NFKD", word.casefold()) if not unicodedata.combining(each))


def tokens_of(text: str, is_number: Callable[[str], bool]) -> list[Token]:
    """A comma or a colon counts only between two numbers, and a point only before a digit."""
    found = [
        Token(folded(each[0]), unicodedata.normalize("NFC", each[0].lower()), *each.span())
        for each in TOKEN.finditer(text)
    ]
    tokens, follows_dash = [], False
    for at, token in enumerate(found):
        before, after = (found[place].spelt if 0 <= place < len(found) else "" for place in (at - 1, at + 1))
        if token.word in _DASHES:
            word = MINUS if _is_sign(text, token) else DASH if before.isdecimal() and after.isdecimal() else None
        elif token.word in ",:":
            word = token.word if (is_number(before) and is_number(after)) or _opens_decimals(text, token) else None
        elif token.word == ".":
            word = "." if _opens_decimals(text, token) and before != "." else None
        else:
            word = None if token.word in _UNSPOKEN else token.word
        if word:
            tokens.append(token._replace(word=word, follows_dash=follows_dash))
        follows_dash = not word and (follows_dash or token.word in _DASHES)
    return tokens


def _opens_decimals(text: str, mark: Token) -> bool:
    return not text[mark.start - 1 : mark.start].isalpha() and text[mark.end : mark.end + 1].isdecimal()


def _is_sign(text: str, dash: Token) -> bool:
    before, after = text[: dash.start], text[dash.end :]
    if before.strip(" $€£"):
        return not before[-1].isalnum() and bool(re.match(r"[$€£]?[.,]?\d", after))
    return bool(re.match(r" ?[$€£]?[.,]?\d", after))


def without_compounds(tokens: Sequence[Token], is_known: Callable[[str], bool]) -> Iterator[Token]:
    """ "Montagabend" is two known words, and the fewest count. Each piece keeps the place of the whole."""
    for token in tokens:
        ways = (_pieces(token.word, is_known, most) for most in range(2, MOST_PIECES + 1))
        pieces = [] if is_known(token.spelt) else next(filter(None, ways), [])
        yield from (Token(piece, piece, token.start, token.end) for piece in pieces) if pieces[1:] else [token]


def _pieces(word: str, is_known: Callable[[str], bool], most: int) -> list[str]:
    if is_known(word):
        return [word]
    for cut in range(len(word) - 2, 1, -1) if most > 1 and len(word) < 40 else ():
        if is_known(word[:cut]) and (rest := _pieces(word[cut:], is_known, most - 1)) and len(rest[-1]) > 2:
            return [word[:cut], *rest]
    return []
