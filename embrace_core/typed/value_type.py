"""What each type's file gives, under the name `TYPE`."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from embrace_core.rows import Resolved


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
