"""Read numbers, times and their like, as people say them and as recognisers write them.

A language's `words.toml` turns its words into symbols, and one grammar over those serves every language.
"""

import datetime
import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from importlib import import_module
from random import Random

from embrace_core.languages import Language
from embrace_core.rows import Resolved, Value
from embrace_core.typed.symbols import Symbols
from embrace_core.typed.value_type import ValueType

LONGEST_VALUE = 200

# Each is a file of this folder.
_NAMES = (
    "number",
    "ordinal",
    "duration",
    "time",
    "date",
    "digits",
)
TYPES: dict[str, ValueType] = {name: import_module(f"{__name__}.{name}").TYPE for name in _NAMES}

_PLACEHOLDERS = {"{n}": (2, 28), "{h}": (2, 12), "{m}": (10, 59), "{d}": (0, 9)}


@cache
def _symbols(vocabulary: str, language: Language) -> Callable[[str], str | None]:
    return lru_cache(maxsize=2000)(Symbols(vocabulary, language.words, language.numbers))


def types_of(language: Language) -> list[str]:
    return [name for name, value_type in TYPES.items() if value_type.vocabulary in language.words["symbols"]]


def readings_of(words: str, type_name: str, language: Language, today: datetime.date) -> Iterator[Value]:
    """The values that `words` may stand for, the plainest first."""
    value_type = TYPES[type_name]
    symbols = _symbols(value_type.vocabulary, language)(words) if len(words) <= LONGEST_VALUE else None
    for read in (value_type.read, value_type.read_otherwise):
        if symbols and read and (value := read(symbols, today)) is not None:
            yield value


def read_typed(words: str, type_name: str, language: Language, today: datetime.date) -> Resolved:
    return next(readings_of(words, type_name, language, today), None)


def is_filler(word: str, type_name: str, language: Language) -> bool:
    """Whether a value of this type may hold the word, and means the same without it, as with "about"."""
    return _symbols(TYPES[type_name].vocabulary, language)(word) == ""


def example_of(type_name: str, language: Language, rng: Random) -> str:
    """A value as it might be written."""
    pattern = rng.choice(language.words["examples"].get(type_name) or TYPES[type_name].examples)
    return re.sub(r"\{.\}", lambda match: str(rng.randint(*_PLACEHOLDERS[match[0]])), pattern)
