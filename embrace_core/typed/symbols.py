"""From a language's words to symbols: "a quarter to eight" becomes "A 1/4 TO 8"."""

import re
import unicodedata
from collections.abc import Mapping

from embrace_core.languages.numbers import NumberWords
from embrace_core.languages.words import Words

_TOKEN = re.compile(r"[0-9]+(?:[.,:/-][0-9]+)*|(?<![\w.])\.[0-9]+|[^\W\d_]+|(?<![\w.])[-+](?= ?[$€£]?\.?[0-9])|[%$€£]")
_LONGEST_PHRASE = 5
_SHARED = {"-": "MINUS", "+": "PLUS", "%": "", "$": "CURRENCY", "€": "CURRENCY", "£": "CURRENCY"}


def _tokens(text: str) -> list[str]:
    text = re.sub("(?=[¼-¾⅐-⅞])", " ", text.lower()).replace("−", "-").replace("º", "o").replace("ª", "a")
    return _TOKEN.findall(unicodedata.normalize("NFKC", text).replace("⁄", "/"))


class Symbols:
    """For one vocabulary of one language."""

    def __init__(self, vocabulary: str, words: Words, numbers: NumberWords) -> None:
        self._vocabulary, self._words, self._numbers = vocabulary, words, numbers
        tables: list[Mapping[str, list[str]]] = [words["symbols"]["all"], words["symbols"][vocabulary]]
        self._phrases = dict(_SHARED)
        if vocabulary in ("ordinal", "date"):
            self._phrases |= {spelt: f"{number} TH" for spelt, number in numbers.ordinals.items()}
        for table in tables:
            self._phrases |= {" ".join(_tokens(said)): symbols for symbols, ways in table.items() for said in ways}

    def __call__(self, text: str) -> str | None:
        """None where a word has no meaning in a value of this type."""
        text = text.lower()
        for pattern, replacement in self._words["splits"].items():
            text = re.sub(pattern, replacement, text)
        tokens, symbols = _tokens(text), []
        while tokens:
            symbol, size = self._next(tokens)
            if not size:
                return None
            symbols += symbol.split()
            tokens = tokens[size:]
        return " ".join(symbols)

    def _next(self, tokens: list[str]) -> tuple[str, int]:
        """The longest phrase or number with which the tokens begin."""
        number, number_size = self._numbers.leading(tokens)
        for size in range(min(len(tokens), _LONGEST_PHRASE), max(number_size - 1, 0), -1):
            if (phrase := " ".join(tokens[:size])) in self._phrases:
                return self._phrases[phrase], size
        if tokens[0][-1].isdigit():
            return self._written_number(tokens[0]), 1
        return str(number), number_size

    def _written_number(self, token: str) -> str:
        """Amounts get a point for their decimals, and no separators. In times and dates the marks mean other things."""
        if self._vocabulary not in ("number", "ordinal", "duration"):
            return token
        thousands = "," if self._words["decimal_mark"] == "." else "."
        if re.fullmatch(rf"[1-9][0-9]{{0,2}}([{thousands}][0-9]{{3}})+([{self._words['decimal_mark']}][0-9]+)?", token):
            token = token.replace(thousands, "")
        return token.replace(self._words["decimal_mark"], ".")
