"""A slot that was found in a text. Its type says what became of its words."""

from copy import copy
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from embrace_core.rows import Alternative, Resolved, Span, TypedValue
from embrace_core.senses import Condition
from embrace_core.slot_values import Entry


class Place(NamedTuple):
    """Some characters of a text."""

    start: int
    end: int

    def holds(self, other: "Place") -> bool:
        return self.start <= other.start and other.end <= self.end


# What may have been said for a slot, each with its probability.
Heard = tuple[tuple[str, float], ...]


class RuledOut(NamedTuple):
    """The entry that the words name, and why it cannot be meant."""

    entry: Entry
    condition: Condition


@dataclass(frozen=True)
class _Found:
    name: str
    start: int
    end: int
    words: str
    score: float
    heard: Heard = field(default=(), compare=False, kw_only=True)

    @property
    def place(self) -> Place:
        return Place(self.start, self.end)

    def moved(self, place: Place, text: str) -> Self:
        return replace(self, start=place.start, end=place.end, words=text[place.start : place.end])


@dataclass(frozen=True)
class FreeSlot(_Found):
    """The catalogue has no values for it, or an open list that lacks it, so its words are all there is."""


@dataclass(frozen=True)
class ResolvedSlot(_Found):
    """`value` is an entry's id, or a typed value. `alternatives` are the entries close behind."""

    value: TypedValue
    alternatives: tuple[Alternative, ...] = ()
    entry: Entry | None = None


@dataclass(frozen=True)
class UnresolvedSlot(_Found):
    """Its words are near nothing, or equally near all of `alternatives`, whose entries are `tied`."""

    alternatives: tuple[Alternative, ...] = ()
    tied: tuple[Entry, ...] = ()
    ruled_out: RuledOut | None = None


FoundSlot = FreeSlot | ResolvedSlot | UnresolvedSlot


def value_of(slot: FoundSlot) -> Resolved:
    return slot.value if isinstance(slot, ResolvedSlot) else None


def as_span(slot: FoundSlot) -> Span:
    """As users see it."""
    span: Span = {"name": slot.name, "start": slot.start, "end": slot.end, "value": slot.words, "score": slot.score}
    if not isinstance(slot, FreeSlot):
        span["resolved"] = copy(value_of(slot))
        if slot.alternatives:
            span["alternatives"] = [alternative.copy() for alternative in slot.alternatives]
    return span
