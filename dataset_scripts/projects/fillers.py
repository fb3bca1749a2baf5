"""What fills each list that the templates name, and under which key the catalogue holds it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from dataset_scripts.projects.template import Template
from dataset_scripts.projects.template_lists import merged, values_of
from embrace_core.catalogue import Catalogue
from embrace_core.rows import Record
from embrace_core.slot_values import SlotValues

if TYPE_CHECKING:
    from hassil.expression import ListReference


class Filler(NamedTuple):
    """`stated` is the list as the templates have it, and `own` its values. `given` are the user's, which go first."""

    name: str
    stated: Record
    own: SlotValues | None
    given: SlotValues | None

    @property
    def values(self) -> SlotValues | None:
        return self.given or self.own


class Fillers:
    """A slot has one key, unless its lists disagree: one may count up and another down, or be a wildcard."""

    def __init__(self, given: Catalogue) -> None:
        self._given = given
        self._found: dict[object, Filler] = {}
        self._by_slot: dict[str, list[Filler]] = defaultdict(list)
        self._keys: dict[int, str] = {}
        self.values: dict[str, SlotValues] = {}

    @property
    def unfilled(self) -> list[str]:
        return sorted({each.name for each in self._found.values() if not each.stated and each.given is None})

    def of(self, reference: "ListReference", template: Template) -> Filler:
        name, slot = reference.list_name, reference.slot_name
        stated = template.block.lists.get(name)
        if (place := (name, slot, id(stated))) not in self._found:
            if inline := reference.get_inline_range():
                stated = {"range": dict(zip(("from", "to", "step"), inline, strict=True))}
            is_wildcard = bool(stated) and {"given", "values", "range"}.isdisjoint(stated or ())
            given = self._given.slots.get(name) or (None if is_wildcard else self._given.slots.get(slot))
            own = values_of(stated, (name, slot), template.block.rules) if stated else None
            self._found[place] = Filler(name, stated or {}, own, given)
            self._by_slot[slot] += [] if reference.is_capture else [self._found[place]]
        return self._found[place]

    def key_of(self, filler: Filler) -> str:
        return self._keys[id(filler)]

    def settle_keys(self) -> None:
        """Call it once all references have been seen. Free text comes last, so it keeps a name that has no values."""
        for slot, fillers in self._by_slot.items():
            keys: list[str] = []
            for filler in sorted(
                fillers, key=lambda each: (each.given is None, each.values is None, each.name != slot)
            ):
                self._keys[id(filler)] = self._key(slot, filler, keys)

    def _key(self, slot: str, filler: Filler, keys: list[str]) -> str:
        is_the_users = slot in self._given.slots
        if is_the_users and filler.given is self._given.slots[slot]:
            return slot
        for key in keys:
            both = merged(self.values[key], filler.values) if key in self.values and filler.values else None
            if both:
                self.values[key] = both
            if both or (key not in self.values and filler.values is None):
                return key
        keys.append(_new_key(slot, filler.name, [*keys, *[slot] * is_the_users]))
        if filler.values:
            self.values[keys[-1]] = filler.values
        return keys[-1]


def _new_key(slot: str, name: str, taken: Sequence[str]) -> str:
    return next(key for key in (slot, f"{slot}:{name}", f"{slot}:{name}:{len(taken)}") if key not in taken)
