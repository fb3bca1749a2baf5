"""What each type's file gives, under the name `TYPE`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from embrace_core.rows import Resolved, Value


class Bounds(NamedTuple):
    """How a bound is written. `read` gives it as the type's values are, or raises a ValueError."""

    read: Callable[[str], Value]
    example: str


def _number(written: str) -> float:
    if not re.fullmatch(r"-?\d{1,15}(\.\d+)?", written):
        raise ValueError
    return float(written) if "." in written else int(written)


NUMBERS = Bounds(_number, "0..100")


@dataclass(frozen=True)
class ValueType:
    """A language has the type if its `words.toml` has the table `symbols.VOCABULARY`.

    `read` takes the symbols and today's date, and gives None for what it cannot read.
    """

    read: Callable[[str, date], Resolved]
    vocabulary: str
    # For a language that gives none of its own. {n} is a small number, {h} an hour, {m} a minute and {d} a digit.
    examples: tuple[str, ...] = ()
    # Whether two values in a row may be one, as "1 hour" and "20 minutes" are.
    adds_up: bool = False
    # None where its values have no order.
    bounds: Bounds | None = None
    # What else the symbols may mean, where the first reading is out of bounds.
    read_otherwise: Callable[[str, date], Resolved] | None = None
