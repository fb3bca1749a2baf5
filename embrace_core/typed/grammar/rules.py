"""A language's rules, from `shared.toml` and its own `typed.toml`, as a tree that the parser walks.

A table is a category, and each of its lines says what some words mean:

    [dial]
    "<minutes> (past|after) [the hour of] <hour>" = "past(b, a)"

`(x|y)` is a choice, `[x]` may be left out, and `<x>` is a category. Case and accents make no difference. The meaning
is a constant, or a call of a function of `meanings/`: `a`, `b` and so on are the categories' meanings in order, and
`now` is the setting. Where a function gives None, the rule does not apply. Each `~` before a pattern makes it a less
plain reading, and each `!` a plainer one. A list gives several meanings, or none.
The table `words` has categories that mean nothing, and get no letter.
"""

import ast
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from embrace_core.languages.language import FOLDER
from embrace_core.typed.grammar.tokens import TOKEN, folded
from embrace_core.typed.meanings import FUNCTIONS
from embrace_core.typed.setting import Setting

Meaning = Any  # anything hashable
Builder = Callable[[Sequence[Meaning], Setting], Meaning]
Tables = dict[str, dict[str, Any]]

MARKERS = "words"
NOTHING = ()  # what a marker means
_OTHER_TABLES = ("settings", "examples")
_LETTERS = "abcdef"
_SYMBOL = re.compile(rf"<\w+>|{TOKEN.pattern}")
_INSIDE_WORDS = re.compile(r"(?<=\w)[-'’.]|'(?=\w)")


class Rule(NamedTuple):
    category: str
    build: Builder
    cost: int


@dataclass
class Node:
    """What may follow the symbols so far, and the rules that end here."""

    words: dict[str, "Node"] = field(default_factory=dict)
    categories: dict[str, "Node"] = field(default_factory=dict)
    rules: list[Rule] = field(default_factory=list)


@dataclass
class Grammar:
    """The rules that one category needs. Only those that are `inner` can begin after the first word."""

    root: Node = field(default_factory=Node)
    words: set[str] = field(default_factory=set)
    categories: set[str] = field(default_factory=set)
    inner: set[str] = field(default_factory=set)


@cache
def tables_of(code: str) -> Tables:
    """A language's own line replaces a shared one with the same pattern, and its markers join the shared ones."""
    tables = tomllib.loads(Path(__file__).with_name("shared.toml").read_text("utf-8"))
    path = FOLDER / code / "typed.toml"
    for name, own in tomllib.loads(path.read_text("utf-8") if path.is_file() else "").items():
        shared = tables.get(name, {})
        joined = {key: f"{shared[key]}|{own[key]}" for key in own.keys() & shared.keys() if name == MARKERS}
        tables[name] = shared | own | joined
    return tables


def _lines(tables: Tables, category: str) -> Mapping[str, Any]:
    if category in tables[MARKERS]:
        return {tables[MARKERS][category]: None}
    return {} if category in _OTHER_TABLES else tables.get(category, {})


@cache
def grammar_of(code: str, category: str) -> Grammar:
    tables, grammar, waiting = tables_of(code), Grammar(categories={category}), [category]
    needs: dict[str, set[str]] = {}
    for name in waiting:
        needs[name] = set()
        for pattern, written in _lines(tables, name).items():
            cost = pattern.count("~") - pattern.count("!")
            rules = [Rule(name, _builder(each), cost) for each in (written if isinstance(written, list) else [written])]
            for symbols in ways_of(pattern.lstrip("~!")):
                needs[name].update(_add(grammar, symbols, rules))
        waiting += sorted(needs[name] - grammar.categories)
        grammar.categories |= needs[name]
    inner = list(grammar.inner)
    for name in inner:
        inner += needs[name].difference(inner)
    grammar.inner = set(inner)
    return grammar


def _add(grammar: Grammar, symbols: Sequence[str], rules: Sequence[Rule]) -> Iterator[str]:
    """Gives the categories that the symbols name."""
    node = grammar.root
    for at, symbol in enumerate(symbols):
        if symbol.startswith("<"):
            node = node.categories.setdefault(name := symbol[1:-1], Node())
            grammar.inner.update([name] if at else [])
            yield name
        else:
            node = node.words.setdefault(symbol, Node())
            grammar.words.add(symbol)
    if symbols:
        node.rules += rules


def ways_of(pattern: str) -> list[tuple[str, ...]]:
    """Every row of symbols that a pattern stands for."""
    symbols = iter(_SYMBOL.findall(_INSIDE_WORDS.sub(" ", pattern)))
    return list(dict.fromkeys(_choices(symbols)))


def _choices(symbols: Iterator[str]) -> list[tuple[str, ...]]:
    """Up to the closing bracket."""
    finished: list[tuple[str, ...]] = []
    ways: list[tuple[str, ...]] = [()]
    for symbol in symbols:
        if symbol in ")]":
            break
        if symbol == "|":
            finished, ways = finished + ways, [()]
        elif symbol in "([":
            inside = _choices(symbols) + ([()] if symbol == "[" else [])
            ways = [way + each for way in ways for each in inside]
        else:
            ways = [(*way, folded(symbol)) for way in ways]
    return finished + ways


@cache
def _builder(written: str | int | None) -> Builder:
    if written is None:
        return lambda parts, now: NOTHING
    return _compiled(ast.parse(str(written), mode="eval").body)


def _compiled(node: ast.expr) -> Builder:
    if isinstance(node, ast.Call):
        function, arguments = FUNCTIONS[ast.unparse(node.func)], list(map(_compiled, node.args))

        def call(parts: Sequence[Meaning], now: Setting) -> Meaning:
            values = [argument(parts, now) for argument in arguments]
            return None if any(value is None for value in values) else function(*values)

        return call
    if isinstance(node, ast.Name) and node.id == "now":
        return lambda parts, now: now
    if isinstance(node, ast.Name):
        place = _LETTERS.index(node.id)
        return lambda parts, now: parts[place]
    constant = ast.literal_eval(node)
    return lambda parts, now: constant
