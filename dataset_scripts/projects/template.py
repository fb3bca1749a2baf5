"""A sentence template, with all that its block says of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from embrace_core.errors import UserError
from embrace_core.rows import Record

if TYPE_CHECKING:
    from hassil.expression import Expression, ListReference


@dataclass(frozen=True)
class Block:
    """All are as hassil has them. A list may also be `{"given": ...}`, with a type or entries as in a values file."""

    lists: Record
    rules: Record = field(default_factory=dict)
    slots: Record = field(default_factory=dict)
    requires_context: Record = field(default_factory=dict)
    excludes_context: Record = field(default_factory=dict)
    required_keywords: Sequence[str] = ()
    skip_words: Sequence[str] = ()
    response: str = "default"


class Template(NamedTuple):
    label: str
    text: str
    place: str
    block: Block

    def rule(self, name: str) -> "Expression":
        if name not in self.block.rules:
            raise UserError(f"there is no rule <{name}>.\n  Add it to expansion_rules, or give all the files.")
        return parsed(self.block.rules[name])

    def references(self) -> Iterator["ListReference"]:
        """Every list that it names, also through its rules."""
        from hassil import expression as kinds

        waiting, seen = [parsed(self.text)], set()
        while waiting:
            node = waiting.pop()
            if isinstance(node, kinds.ListReference):
                yield node
            elif isinstance(node, kinds.Group):
                waiting += node.items[::-1]
            elif isinstance(node, kinds.RuleReference) and node.rule_name not in seen:
                seen.add(node.rule_name)
                waiting.append(self.rule(node.rule_name))


@cache
def parsed(text: str) -> "Expression":
    from hassil import parse_sentence

    try:
        return parse_sentence(text, keep_text=True).expression
    except Exception:  # hassil's errors share no base class
        raise UserError(f'hassil cannot parse "{text[:80]}".\n  Check that its brackets match.') from None
