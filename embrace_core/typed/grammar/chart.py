"""Find all that some tokens can mean, from the last token back to the first. No rule passes over a token."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from embrace_core.typed.grammar.rules import NOTHING, Grammar, Meaning, Node
from embrace_core.typed.grammar.tokens import DASH, Token
from embrace_core.typed.setting import Setting

MOST_STEPS = 3000  # the longest real phrases take a few hundred

# A category, its meaning, and the token before which it ends.
Item = tuple[str, Meaning, int]
# For the token at which they begin, and a category: each meaning with its end, and the least cost of reading it so.
Chart = list[dict[str, dict[tuple[Meaning, int], int]]]


class _TooManyReadingsError(Exception):
    pass


class _Parser:
    def __init__(self, grammar: Grammar, tokens: Sequence[Token], setting: Setting, whole_only: bool) -> None:
        self.grammar, self.tokens, self.setting, self.whole_only = grammar, tokens, setting, whole_only
        self.chart: Chart = [{} for _ in range(len(tokens) + 1)]
        self.new: list[tuple[Item, int]] = []
        self.steps = 0

    def fill(self, start: int, given: Iterable[Item]) -> None:
        """All that begins later is known by now."""
        root, found = self.grammar.root, self.chart[start]
        self.wanted = self.grammar.inner if start and self.whole_only else self.grammar.categories
        self.new += [(item, 0) for item in given]
        if node := root.words.get(self.tokens[start].word):
            self.follow(node, start + 1, (), 0)
        while self.new:
            (category, meaning, end), cost = self.new.pop()
            known = found.setdefault(category, {})
            if cost < known.get((meaning, end), cost + 1):
                known[meaning, end] = cost
                if node := root.categories.get(category):
                    self.follow(node, end, () if meaning is NOTHING else (meaning,), cost)

    def follow(self, node: Node, at: int, parts: tuple[Meaning, ...], cost: int) -> None:
        self.steps += 1 + len(node.rules)
        if self.steps > MOST_STEPS:
            raise _TooManyReadingsError
        for rule in node.rules:
            if rule.category in self.wanted:
                with suppress(ValueError, OverflowError):  # past the calendar's ends
                    if (meaning := rule.build(parts, self.setting)) is not None:
                        self.new.append(((rule.category, meaning, at), cost + rule.cost))
        if at == len(self.tokens):
            return
        if following := node.words.get(self.tokens[at].word):
            self.follow(following, at + 1, parts, cost)
        if self.tokens[at].follows_dash and (following := node.words.get(DASH)):
            self.follow(following, at, parts, cost)
        for category, following in node.categories.items():
            for (meaning, end), more in self.chart[at].get(category, {}).items():
                self.follow(following, end, parts if meaning is NOTHING else (*parts, meaning), cost + more)


def chart_of(
    grammar: Grammar,
    tokens: Sequence[Token],
    given: Callable[[int], Iterable[Item]],
    setting: Setting,
    whole_only: bool = False,
) -> Chart:
    """`given` has the items that begin at a token, and that no rule makes. Too many readings count as none."""
    parser = _Parser(grammar, tokens, setting, whole_only)
    try:
        for start in reversed(range(len(tokens))):
            parser.fill(start, given(start))
    except _TooManyReadingsError:
        return [{} for _ in parser.chart]
    return parser.chart
