"""Values for a tagger to learn from. A language's `typed.toml` has patterns for each type, in its table `examples`.

In a pattern, {name} is one of `_NUMBERS`, another list of that table, or a plain word of that category.
"""

import re
from collections.abc import Sequence
from random import Random
from string import ascii_uppercase

from embrace_core.languages import Language
from embrace_core.typed import TYPES
from embrace_core.typed.grammar.rules import tables_of

_NUMBERS: dict[str, Sequence[int | str]] = {
    "n": range(2, 29),
    "h": range(2, 13),
    "H": range(6, 24),
    "m": range(10, 60),
    "five": range(10, 60, 5),
    "d": range(10),
    "day": range(1, 29),
    "year": range(2024, 2036),
    "past_year": range(1930, 2021),
    "yy": range(32, 100),
    "DD": [f"{day:02}" for day in range(13, 29)],
    "MM": [f"{month:02}" for month in range(1, 13)],
    "L": ascii_uppercase,
}


def radio_letters(language: Language) -> dict[str, str]:
    """For each capital, a word that stands for it."""
    lines = tables_of(language.code)["radio_letter"].items()
    return {letter.strip("'"): words.partition("|")[0] for words, letter in lines if words[0].isalpha()}


def example_of(type_name: str, language: Language, rng: Random) -> str:
    """A value as it might be written."""
    tables = tables_of(language.code)

    def filled(name: str) -> str:
        if name in _NUMBERS:
            return str(rng.choice(_NUMBERS[name]))
        if name == "nth":
            return language.numbers.ordinal(rng.randint(1, 28))
        if patterns := tables["examples"].get(name) or (TYPES[name].examples if name in TYPES else ()):
            return re.sub(r"\{(\w+)\}", lambda match: filled(match[1]), rng.choice(patterns))
        return (
            rng.choice([pattern for pattern in tables[name] if pattern[0] != "~" and "(" not in pattern])
            .lstrip("!")
            .partition("|")[0]
        )

    return filled(type_name)
