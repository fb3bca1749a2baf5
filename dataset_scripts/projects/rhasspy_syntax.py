"""One of Rhasspy's templates as a tree."""

import re
from dataclasses import dataclass, replace

from embrace_core.errors import UserError

MOST_DEPTH = 30
_TOKEN = re.compile(r"(\s*)(\{[^{}]*\}|<[^<>]*>|![\w,]*|[()\[\]|:]|[^\s()\[\]|:!{}<>]+|\S)")
_CLOSERS = {"(": ")", "[": "]"}


@dataclass(frozen=True)
class Node:
    """A `word`, which may be a <rule>, a $slot or a range; or else `choices`, each a sequence.

    `output` stands for it in a value, if its words do not. With a `tag` it is a slot, whose value may be `fixed`.
    """

    word: str = ""
    choices: tuple[tuple["Node", ...], ...] = ((),)
    output: str | None = None
    converters: tuple[str, ...] = ()
    tag: str | None = None
    fixed: str | None = None

    def words(self) -> str:
        return self.word or " ".join(each.words() for each in self.choices[0])


class _Parser:
    def __init__(self, text: str) -> None:
        self._left = [(token, not space) for space, token in reversed(_TOKEN.findall(text))]

    def _peek(self, only_glued: bool = False) -> str:
        return self._left[-1][0] if self._left and (self._left[-1][1] or not only_glued) else ""

    def group(self, closer: str, depth: int) -> Node:
        if depth > MOST_DEPTH:
            raise UserError(f"it is nested more than {MOST_DEPTH} levels deep.\n  Flatten it.")
        choices: list[list[Node]] = [[]]
        while (token := self._peek()) != closer:
            if token == "|":
                self._left.pop()
                choices.append([])
            else:
                choices[-1].append(self._item(depth))
        del self._left[-1:]
        return Node(choices=(*map(tuple, choices), *([()] if closer == "]" else [])))

    def _atom(self, depth: int) -> Node:
        token = self._left.pop()[0] if self._left else ""
        if token in _CLOSERS:
            return self.group(_CLOSERS[token], depth + 1)
        if token in ("", ")", "]", "<", ">") or token[0] in "{}":
            raise UserError("its brackets do not match, or a {tag} has no words before it.\n  Mend it.")
        return Node() if token.startswith("!") else Node(token)

    def _item(self, depth: int) -> Node:
        node = Node() if self._peek() == ":" else self._atom(depth)
        if self._peek(only_glued=node != Node()) == ":":
            self._left.pop()
            has_output = self._peek(only_glued=True)[:1] not in ("", ")", "]", "|", "{", "!")
            node = replace(node, output=self._atom(depth).words() if has_output else "")
        while (token := self._peek()).startswith("!") or (token.startswith("{") and token.endswith("}")):
            self._left.pop()
            head, *converters = token.strip("{}").split("!")
            name, colon, fixed = head.partition(":")
            if name:
                node = Node(choices=((node,),), tag=name.strip(), fixed=fixed.strip("() ") if colon else None)
            node = replace(node, converters=(*node.converters, *converters))
        return node


def parse(text: str) -> Node:
    return _Parser(text).group("", 0)
