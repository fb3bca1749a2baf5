"""What each type's file gives, under the name `TYPE`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from embrace_core.rows import Json, TypedValue, Value
from embrace_core.typed.grammar.rules import Meaning
from embrace_core.typed.setting import Setting


class Bounds(NamedTuple):
    """`read` checks a written bound, or raises a ValueError. `measure` gives what of a value a bound applies to."""

    read: Callable[[str], Value]
    example: str
    measure: Callable[[Json, Value], Json] = lambda value, bound: value


def read_number(written: str) -> float:
    if not re.fullmatch(r"-?\d{1,15}(\.\d+)?", written):
        raise ValueError
    return float(written) if "." in written else int(written)


NUMBERS = Bounds(read_number, "0..100")


@dataclass(frozen=True)
class ValueType:
    """The words are parsed as the grammar's `category`. `read` gives the values of one meaning, the plainest first."""

    category: str
    read: Callable[[Meaning, Setting], Sequence[TypedValue]]
    # For a language that gives none of its own. A type that has some works in any language. See `examples.py`.
    examples: tuple[str, ...] = ()
    # None where its values have no order.
    bounds: Bounds | None = None
    # Whether "x 10" may follow the bounds.
    scales: bool = False
    looks_back: bool = False
    # The words that a value may have around it, and means the same without.
    fillers: str = "lead"
    # What it holds of a meaning that other types share, as a date and a time share "tomorrow at 3". None for nothing.
    own_part: Callable[[Meaning], Meaning] = lambda meaning: meaning
    # Whether the words say more than the value holds, so that a slot must not take them.
    says_more: Callable[[Meaning, Setting], bool] = lambda meaning, setting: False
