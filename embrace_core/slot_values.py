"""What one slot may hold: a built-in type, or entries with their names and attributes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from random import Random
from typing import NamedTuple

from embrace_core.languages import Language
from embrace_core.rows import Json, Resolved, TypedValue, Value
from embrace_core.typed import TYPES, readings_of
from embrace_core.typed.examples import example_of
from embrace_core.typed.value_type import ValueType

ANYTHING_ELSE, KIND = "*", "kind"
WHAT_IT_IS = (KIND, "domain", "device_class")
TRIES_FOR_AN_EXAMPLE = 20


class Entry(NamedTuple):
    """`resolved` is what it stands for, where that is not its id."""

    id: str
    names: tuple[str, ...]
    attributes: tuple[tuple[str, str], ...] = ()
    resolved: Value | None = None

    @property
    def value(self) -> Value:
        return self.id if self.resolved is None else self.resolved

    @property
    def kind(self) -> str:
        return dict(self.attributes).get(KIND, "").casefold()

    @property
    def words(self) -> set[str]:
        """Of its names and its attributes."""
        return set(re.findall(r"[^\W_]+", " ".join([*self.names, *dict(self.attributes).values()]).casefold()))

    def written(self) -> Json:
        more = dict(self.attributes) | ({} if self.resolved is None else {"resolved": self.resolved})
        return {"names": list(self.names), **more} if more else list(self.names)


def _written(value: Value) -> str:
    """With no exponent."""
    return value if isinstance(value, str) else f"{Decimal(repr(value)):f}"


@dataclass(frozen=True)
class Typed:
    """The words of such a slot are read as one of `embrace_core.typed.TYPES`. The bounds hold before `times`."""

    type_name: str
    low: Value | None = None
    high: Value | None = None
    times: float = 1

    @property
    def value_type(self) -> ValueType:
        return TYPES[self.type_name]

    @property
    def bounds(self) -> str:
        ends = ("" if each is None else _written(each) for each in (self.low, self.high))
        return "" if self.low is None and self.high is None else "..".join(ends)

    def written(self) -> str:
        return " ".join(
            filter(None, (self.type_name, self.bounds, "" if self.times == 1 else f"x {_written(self.times)}"))
        )

    def holds(self, value: Json) -> bool:
        bounds, low, high = self.value_type.bounds, self.low, self.high
        return bounds is None or (
            (low is None or bounds.measure(value, low) >= low) and (high is None or bounds.measure(value, high) <= high)
        )

    def chosen(self, readings: Iterable[TypedValue]) -> Resolved:
        """The first that is within the bounds."""
        value = next(filter(self.holds, readings), None)
        return round(value * self.times, 9) if isinstance(value, int | float) and self.times != 1 else value

    def example(self, language: Language, rng: Random) -> str:
        """As it might be written. It is within the bounds, unless those are very narrow."""
        if self.type_name == "number" and isinstance(self.low, int) and isinstance(self.high, int):
            return str(rng.randint(self.low, self.high))
        for _ in range(TRIES_FOR_AN_EXAMPLE):
            words = example_of(self.type_name, language, rng)
            if self.chosen(readings_of(words, self.type_name, language)) is not None:
                break
        return words


@dataclass(frozen=True)
class Listed:
    """The words of such a slot name one of these entries.

    Other words keep their text if it `is_open`, are read as the type `otherwise`, or else resolve to nothing.
    """

    entries: tuple[Entry, ...]
    is_open: bool = False
    otherwise: Typed | None = None

    @property
    def names(self) -> list[str]:
        return [name for entry in self.entries for name in entry.names]

    @cached_property
    def by_id(self) -> dict[str, Entry]:
        return {entry.id: entry for entry in self.entries}

    @cached_property
    def attribute_names(self) -> frozenset[str]:
        return frozenset(name for entry in self.entries for name, _ in entry.attributes)

    @cached_property
    def _hash(self) -> int:
        return hash(self.entries)

    def __hash__(self) -> int:
        """Worked out once, because a long list is looked up in caches on every request."""
        return self._hash

    def written(self) -> dict[str, Json]:
        entries = {entry.id: entry.written() for entry in self.entries}
        if self.is_open or self.otherwise:
            entries[ANYTHING_ELSE] = self.otherwise.written() if self.otherwise else []
        return entries


SlotValues = Listed | Typed
