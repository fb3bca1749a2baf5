"""The user's values, for all slots."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from embrace_core.errors import UserError
from embrace_core.languages import Language
from embrace_core.rows import Json
from embrace_core.slot_values import Listed, SlotValues, Typed
from embrace_core.typed import types_of
from embrace_core.written_values import parse_slots

# A slot's values as a file holds them: a type, or each id with its names.
Written = str | dict[str, Json]


@dataclass(frozen=True)
class Catalogue:
    """A slot that it does not serve is free text."""

    slots: Mapping[str, SlotValues] = field(default_factory=dict)

    @classmethod
    def parse(cls, tree: Json, where: str = "the values") -> "Catalogue":
        """Check what a values file holds. `where` opens each error."""
        return cls(parse_slots(tree, where))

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

    def type_of(self, slot: str) -> Typed | None:
        """Also where a list stands beside it."""
        values = self.of(slot)
        return values.otherwise if isinstance(values, Listed) else values

    def is_open(self, slot: str) -> bool:
        values = self.of(slot)
        return isinstance(values, Listed) and values.is_open

    @cached_property
    def lists(self) -> dict[str, Listed]:
        return {slot: values for slot, values in self.slots.items() if isinstance(values, Listed)}

    @property
    def entry_names(self) -> list[str]:
        return [name for listed in self.lists.values() for name in listed.names]

    def serving(self, slots: Iterable[str]) -> "Catalogue":
        """Without the values that none of these slots would use."""
        used = {key_for(slot, self.slots) for slot in slots}
        return Catalogue({key: values for key, values in self.slots.items() if key in used})

    def using(self, keys: Mapping[str, str]) -> "Catalogue":
        """With these slots taking the values under those keys. One whose key has none is free text."""
        return Catalogue(under_other_keys(self.slots, keys)) if keys else self

    def narrowers_of(self, slot: str) -> list[str]:
        """The lists that an attribute of the slot's entries is named like, and those of their entries in turn."""
        found, lists = [key_for(slot, self.slots) or slot], self.lists
        for each in found:
            found += [
                name for name in lists if each in lists and name in lists[each].attribute_names and name not in found
            ]
        return found[1:]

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
        typed = {slot: found.type_name for slot in self.slots if (found := self.type_of(slot))}
        return {slot: type_name for slot, type_name in typed.items() if type_name not in types_of(language)}


def key_for(slot: str, keys: Mapping[str, object]) -> str | None:
    """The name under which a slot's values stand. One with a role, such as city.origin, may use its entity's."""
    key = slot if slot in keys else slot.partition(".")[0]
    return key if key in keys else None


def under_other_keys(by_key: Mapping[str, Json], keys: Mapping[str, str]) -> dict[str, Json]:
    kept = {key: each for key, each in by_key.items() if key not in keys}
    return kept | {slot: by_key[key] for slot, key in keys.items() if key in by_key}
