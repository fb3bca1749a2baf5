"""What a row says beyond its intent and its words. Rows of one intent that differ in it are learnt apart."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from embrace_core.rows import Json, Row, is_fixed, near_of
from embrace_core.slot_values import KIND, Entry
from embrace_core.written_values import folded

# Each attribute with some of its values. With none, any value counts.
Allowed = Mapping[str, list[str]]


class Condition(NamedTuple):
    """That an entry's attribute, by the first of these names that it has, is among `values`. They are casefolded.

    `said` has the words that set it. One that no words set lets an entry without the attribute be anything.
    """

    names: tuple[str, ...]
    values: frozenset[str]
    is_excluded: bool = False
    said: str = ""

    def value_in(self, entry: Entry) -> str | None:
        attributes = dict(entry.attributes)
        return next((attributes[name] for name in self.names if name in attributes), None)

    def holds(self, entry: Entry) -> bool:
        value = self.value_in(entry)
        return not self.said if value is None else (folded(value) in self.values) != self.is_excluded


def names_for(attribute: str, slot: str) -> tuple[str, ...]:
    """Home Assistant's templates say "domain" for the `kind` of a name."""
    return (attribute, KIND) if (attribute, slot) == ("domain", "name") else (attribute,)


def allowed_values(given: Json) -> dict[str, list[str]]:
    listed = {key: each if isinstance(each, list) else [each] for key, each in given.items()}
    return {key: sorted(folded(value) for value in listed[key] if value is not None) for key in sorted(listed)}


@dataclass(frozen=True)
class Sense:
    """For one label, "lock the door" and "turn on the lights" may be two: they act on other kinds of thing."""

    # Slots that no words stand for: with their value, or with the attribute of the speaker that fills them.
    fixed: Mapping[str, Json] = field(default_factory=dict)
    from_near: Mapping[str, str] = field(default_factory=dict)
    # Slots that take the values under another key of the catalogue.
    lists: Mapping[str, str] = field(default_factory=dict)
    # Of the entries that are named, and of the speaker.
    requires: Allowed = field(default_factory=dict)
    excludes: Allowed = field(default_factory=dict)
    near: Allowed = field(default_factory=dict)

    @classmethod
    def of(cls, row: Row) -> "Sense":
        """Without `lists`, of which one row shows only those of its own slots."""
        slots = sorted(row.get("slots") or (), key=lambda slot: slot["name"])
        fixed = [slot for slot in slots if is_fixed(slot)]
        requires, excludes = (
            allowed_values(each if isinstance(each, Mapping) else {})
            for each in (row.get("requires_context"), row.get("excludes_context"))
        )
        return cls(
            {slot["name"]: slot["resolved"] for slot in fixed if not isinstance(slot.get("near"), str)},
            {slot["name"]: slot["near"] for slot in fixed if isinstance(slot.get("near"), str)},
            {},
            {key: values for key, values in requires.items() if key not in near_of(row)},
            excludes,
            {key: values for key, values in requires.items() if key in near_of(row)},
        )

    def does_as(self, other: "Sense", said: Collection[str]) -> bool:
        """Whether both make the same command, where words stand for these slots."""

        def effect(sense: Sense) -> list[dict[str, Json]]:
            unsaid = [
                {slot: each[slot] for slot in each if slot not in said} for each in (sense.fixed, sense.from_near)
            ]
            return [*unsaid, {slot: key for slot, key in sense.lists.items() if slot in said}]

        return effect(self) == effect(other)

    def conditions_on(self, slot: str) -> list[Condition]:
        both = ((self.requires, False), (self.excludes, True))
        return [
            Condition(names_for(key, slot), frozenset(values), is_excluded)
            for allowed, is_excluded in both
            for key, values in allowed.items()
            if values
        ]
