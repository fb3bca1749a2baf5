"""The user's values: for each slot a built-in type, or entries with their names."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from embrace_core.errors import UserError, unknown
from embrace_core.languages import Language
from embrace_core.rows import Json
from embrace_core.typed import TYPES, types_of

LONGEST_NAME = 200
MOST_NAMES = 200_000
RECENT_LISTS = 32  # how many stay checked and indexed, in case they come again
_SHAPES = "Give each slot a type such as number, a list of names, or ids with a list of names for each."

# A slot's values as a file holds them: a type's name, or each id with its names.
Written = str | dict[str, list[str]]


class Entry(NamedTuple):
    id: str
    names: tuple[str, ...]


@dataclass(frozen=True)
class Listed:
    """The words of such a slot name one of these entries."""

    entries: tuple[Entry, ...]

    @property
    def names(self) -> list[str]:
        return [name for entry in self.entries for name in entry.names]

    @cached_property
    def by_id(self) -> dict[str, Entry]:
        return {entry.id: entry for entry in self.entries}

    @cached_property
    def _hash(self) -> int:
        return hash(self.entries)

    def __hash__(self) -> int:
        """Worked out once, because a long list is looked up in caches on every request."""
        return self._hash

    def written(self) -> dict[str, list[str]]:
        return {entry.id: list(entry.names) for entry in self.entries}


@dataclass(frozen=True)
class Typed:
    """The words of such a slot are read as one of `embrace_core.typed.TYPES`."""

    type_name: str

    def written(self) -> str:
        return self.type_name


SlotValues = Listed | Typed


@dataclass(frozen=True)
class Catalogue:
    """A slot that it does not serve is free text."""

    slots: Mapping[str, SlotValues] = field(default_factory=dict)

    @classmethod
    def parse(cls, tree: Json, where: str = "the values") -> "Catalogue":
        """Check what a values file holds. `where` opens each error."""
        if not isinstance(tree, Mapping):
            raise UserError(f"{where}: expected the names of slots, each with its values.\n  {_SHAPES}")
        return cls({str(slot): _slot_values(given, f'{where}, slot "{slot}"') for slot, given in tree.items()})

    def written(self) -> dict[str, Written]:
        """What `parse` reads back as the same."""
        return {slot: values.written() for slot, values in self.slots.items()}

    def __bool__(self) -> bool:
        return bool(self.slots)

    def __or__(self, newer: "Catalogue") -> "Catalogue":
        """The newer one replaces the values of the slots that it names."""
        return Catalogue({**self.slots, **newer.slots})

    def of(self, slot: str) -> SlotValues | None:
        key = key_for(slot, self.slots)
        return None if key is None else self.slots[key]

    @property
    def lists(self) -> dict[str, Listed]:
        return {slot: values for slot, values in self.slots.items() if isinstance(values, Listed)}

    def serving(self, slots: Iterable[str]) -> "Catalogue":
        """Without the values that none of these slots would use."""
        used = {key_for(slot, self.slots) for slot in slots}
        return Catalogue({key: values for key, values in self.slots.items() if key in used})

    def readable_in(self, language: Language) -> "Catalogue":
        """Without the types that the language lacks. For values that a project offers, which the user cannot mend."""
        lacking = self._types_lacking_in(language)
        return Catalogue({slot: values for slot, values in self.slots.items() if slot not in lacking})

    def check_types(self, language: Language) -> None:
        for slot, type_name in self._types_lacking_in(language).items():
            raise UserError(
                f'the slot "{slot}" has the type {type_name}, which cannot be read in the language "{language.code}".\n'
                f"  Give it a list, or leave it out. The types here: {', '.join(types_of(language)) or 'none'}."
            )

    def _types_lacking_in(self, language: Language) -> dict[str, str]:
        typed = {slot: values.type_name for slot, values in self.slots.items() if isinstance(values, Typed)}
        return {slot: type_name for slot, type_name in typed.items() if type_name not in types_of(language)}


def key_for(slot: str, keys: Mapping[str, object]) -> str | None:
    """The name under which a slot's values stand. One with a role, such as city.origin, may use its entity's."""
    return next((key for key in (slot, slot.partition(".")[0]) if key in keys), None)


def _slot_values(given: Json, where: str) -> SlotValues:
    if isinstance(given, str) and given:
        if given not in TYPES:
            raise UserError(f"{where}: {unknown('type', given, TYPES)} For a list of one name, write [{given[:40]}].")
        return Typed(given)
    entries: dict[str, tuple[str, ...]]
    if isinstance(given, list | tuple):
        names = [_name(name, f"{where}, entry {number}") for number, name in enumerate(given, 1)]
        entries = {name: (name,) for name in names}
    elif isinstance(given, Mapping):
        entries = {str(key): _names(names, f'{where}, entry "{key}"') for key, names in given.items()}
    else:
        raise UserError(f"{where}: it has no values.\n  {_SHAPES}")
    if sum(map(len, entries.values())) > MOST_NAMES:
        raise UserError(f"{where}: it has more than {MOST_NAMES:,} names.\n  Give only those that this user has.")
    return Listed(tuple(Entry(key, names) for key, names in entries.items()))


def _names(given: Json, where: str) -> tuple[str, ...]:
    if given in (None, "", []):
        raise UserError(f"{where}: it has no names.\n  List what people call it, as in light.bedside: [bedside lamp].")
    return tuple(_name(name, where) for name in (given if isinstance(given, list | tuple) else [given]))


def _name(given: Json, where: str) -> str:
    if type(given) not in (str, int, float):
        raise UserError(
            f"{where}: a name must be text, not {json.dumps(given, default=str)[:60]}.\n  Put it in quotes. {_SHAPES}"
        )
    name = str(given).strip()
    if not name or len(name) > LONGEST_NAME or re.search("[\ud800-\udfff]", name):
        raise UserError(f"{where}: a name must have 1 to {LONGEST_NAME} whole characters.\n  Mend or remove it.")
    return name
