"""What a text, or each stretch of it, can mean as one category."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import groupby, takewhile
from typing import NamedTuple

from embrace_core.languages import Language
from embrace_core.typed.grammar.chart import Chart, chart_of
from embrace_core.typed.grammar.numerals import Numerals, is_number, is_ordinal
from embrace_core.typed.grammar.rules import Grammar, Meaning, grammar_of, tables_of
from embrace_core.typed.grammar.tokens import Token, folded, tokens_of, without_compounds
from embrace_core.typed.setting import Setting

LONGEST_VALUE, MOST_TOKENS = 200, 50  # the first in characters
MOST_AROUND = 12  # tokens on each side of a stretch


class Phrase(NamedTuple):
    """`meanings` are the plainest that these characters have, and `cost` says how plain that is."""

    start: int
    end: int
    meanings: tuple[Meaning, ...]
    cost: int


def _is_known(spelt: str, language: Language, grammar: Grammar) -> bool:
    """Whether it can be in a phrase at all. Most words cannot, and then there is nothing to parse."""
    word = folded(spelt)
    if "word" in grammar.categories or not word.isalpha() or word in grammar.words:
        return True
    return is_number(spelt, language) or is_ordinal(word, language) or word in grammar_of(language.code, "and").words


def _tokens(text: str, language: Language, grammar: Grammar) -> list[Token]:
    tokens = tokens_of(text, partial(is_number, language=language))
    if tables_of(language.code)["settings"]["compounds"]:
        return list(without_compounds(tokens, partial(_is_known, language=language, grammar=grammar)))
    return tokens


def _plainest(start: int, end: int, readings: Sequence[tuple[Meaning, int]]) -> Phrase:
    least = min(cost for _, cost in readings)
    return Phrase(start, end, tuple(meaning for meaning, cost in readings if cost == least), least)


def _beginning_at(chart: Chart, start: int, category: str) -> dict[int, list[tuple[Meaning, int]]]:
    by_end = defaultdict(list)
    for (meaning, end), cost in chart[start].get(category, {}).items():
        by_end[end].append((meaning, cost))
    return by_end


@lru_cache(maxsize=2000)
def whole_phrase(text: str, category: str, language: Language, setting: Setting) -> Phrase | None:
    """None unless one reading takes every word."""
    grammar = grammar_of(language.code, category)
    tokens = _tokens(text, language, grammar) if len(text) <= LONGEST_VALUE else []
    if not 0 < len(tokens) <= MOST_TOKENS or not all(_is_known(token.spelt, language, grammar) for token in tokens):
        return None
    chart = chart_of(grammar, tokens, Numerals(text, tokens, language, grammar, setting), setting, whole_only=True)
    readings = _beginning_at(chart, 0, category).get(len(tokens))
    return _plainest(0, len(text), readings) if readings else None


def phrases_around(
    text: str, start: int, end: int, category: str, language: Language, setting: Setting
) -> list[Phrase]:
    """Those that hold all the words from `start` to `end`, the longest first."""
    grammar = grammar_of(language.code, category)
    tokens = _tokens(text, language, grammar) if end - start <= LONGEST_VALUE else []

    def known(side: Iterable[Token]) -> list[Token]:
        return list(takewhile(lambda token: _is_known(token.spelt, language, grammar), side))[:MOST_AROUND]

    before = known(token for token in reversed(tokens) if token.end <= start)[::-1]
    inside = [token for token in tokens if start < token.end and token.start < end]
    tokens = [*before, *inside, *known(token for token in tokens if end <= token.start)] if inside else []
    found = [
        phrase
        for phrase in _every_phrase(text, tokens, category, language, setting)
        if phrase.start <= inside[0].start and inside[-1].end <= phrase.end
    ]
    return sorted(found, key=lambda phrase: phrase.start - phrase.end)


def phrases_in(text: str, category: str, language: Language, setting: Setting) -> Iterator[Phrase]:
    """Every plain one."""
    grammar = grammar_of(language.code, category)
    runs = groupby(_tokens(text, language, grammar), lambda token: _is_known(token.spelt, language, grammar))
    for is_known, run in runs:
        found = _every_phrase(text, list(run), category, language, setting) if is_known else ()
        yield from (phrase for phrase in found if phrase.cost <= 0)


def _every_phrase(
    text: str, tokens: Sequence[Token], category: str, language: Language, setting: Setting
) -> Iterator[Phrase]:
    """None begins or ends inside a compound."""
    grammar = grammar_of(language.code, category)
    chart = chart_of(grammar, tokens, Numerals(text, tokens, language, grammar, setting), setting)
    edges = [at for at in range(len(tokens) + 1) if at in (0, len(tokens)) or tokens[at - 1].end <= tokens[at].start]
    for first in edges:
        for stop, readings in _beginning_at(chart, first, category).items():
            if stop in edges:
                yield _plainest(tokens[first].start, tokens[stop - 1].end, readings)
