"""A row with what the scope head and the role head are to learn from it."""

from typing import NamedTuple

from embrace_core.rows import Row
from embrace_core.utterance import Slot


class Lesson(NamedTuple):
    """None teaches nothing on that question. A word outside `roles` belongs to the request.

    With `has_unexplained`, some word is unexplained, and the model must find out which.
    """

    row: Row
    in_scope: bool | None = True
    several: bool = False
    roles: tuple[Slot, ...] | None = ()
    has_unexplained: bool = False

    @classmethod
    def of(cls, row: Row) -> "Lesson":
        return cls(row, several=len(row.get("commands", ())) > 1)
