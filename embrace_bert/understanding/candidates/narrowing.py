"""Choose among the entries that some words name: by what the intent takes, the other slots, and the speaker."""

from collections.abc import Mapping, Sequence

from embrace_bert.understanding.candidates.resolver import Resolver
from embrace_bert.understanding.knowledge import IntentFacts
from embrace_bert.understanding.slots import FoundSlot, FreeSlot, ResolvedSlot
from embrace_bert.understanding.wording import Wording
from embrace_core.rows import Value
from embrace_core.senses import Condition
from embrace_core.slot_values import Entry
from embrace_core.written_values import attribute_text, folded


def narrowed(
    text: str, slots: Sequence[FoundSlot], facts: IntentFacts | None, near: Mapping[str, Value], resolver: Resolver
) -> tuple[FoundSlot, ...]:
    """A room is settled before the devices that it narrows."""
    found, catalogue = list(slots), resolver.catalogue
    places = [at for at, slot in enumerate(slots) if slot.heard and _has_attributes(slot, resolver)]
    for at in sorted(places, key=lambda at: len(catalogue.narrowers_of(slots[at].name))):
        slot, index = slots[at], resolver.index_of(slots[at].name)
        conditions = facts.conditions_on(slot.name, index.listed) if facts and index else []
        for name in catalogue.narrowers_of(slot.name):
            said = [other for other in found if other.name == name]
            for other in said:
                entry = other.entry if isinstance(other, ResolvedSlot) else None
                values = _called(entry) if entry else frozenset({folded(other.words)})
                conditions += _condition(slot.name, name, values, " and ".join(each.words for each in said), resolver)
        best = resolver.look_up(slot.name, slot.heard, conditions)
        for key, value in near.items() if best.tied and not _says_which(text, slots, resolver) else ():
            here = [*conditions, *_condition(slot.name, key, names_of(key, value, resolver), str(value), resolver)]
            if best.tied and ((nearer := resolver.look_up(slot.name, slot.heard, here)).entry or nearer.tied):
                best, conditions = nearer, here
        found[at] = best.as_slot(slot.name, text, slot.place, slot.score)
    return tuple(found)


def _says_which(text: str, slots: Sequence[FoundSlot], resolver: Resolver) -> bool:
    """Whether words outside the slots, such as "other" or "upstairs", may mean another entry than the nearest."""
    words = Wording.of(text, (slot.place for slot in slots)).text.replace(",", "").split()
    phrases = {" ".join(words[at : at + size]) for size in (1, 2, 3) for at in range(len(words))}
    places = (index.attributes.places for index in resolver.indexes.values())
    return any(not phrases.isdisjoint(each) for each in (resolver.language.words["contrasts"], *places))


def names_of(slot: str, value: Value, resolver: Resolver) -> frozenset[str]:
    """All that such a value of the speaker's is called, casefolded."""
    entry = entry_called(slot, value, resolver)
    return _called(entry) if entry else frozenset({folded(value)})


def entry_called(slot: str, value: Value, resolver: Resolver) -> Entry | None:
    """An application may give a room by its id or by a name."""
    if (index := resolver.index_of(slot)) is None:
        return None
    words = attribute_text(value)
    return index.listed.by_id.get(words) or (
        resolver.look_up(slot, ((words, 1.0),)).entry if index.has_name(words) else None
    )


def _has_attributes(slot: FoundSlot, resolver: Resolver) -> bool:
    index = resolver.index_of(slot.name)
    return not isinstance(slot, FreeSlot) and index is not None and bool(index.listed.attribute_names)


def _called(entry: Entry) -> frozenset[str]:
    return frozenset(folded(each) for each in (entry.id, entry.value, *entry.names))


def _condition(slot: str, key: str, values: frozenset[str], said: str, resolver: Resolver) -> list[Condition]:
    """On the slot's entries, or through another list: a lamp is upstairs if its room is."""
    direct = Condition((key,), values, said=said)
    indexes = {name: resolver.index_of(name) for name in (slot, *resolver.catalogue.narrowers_of(slot))}
    for name, index in indexes.items():
        if index and key in index.listed.attribute_names:
            if name == slot:
                return [direct]
            numbers = index.attributes.meeting([direct], range(len(index.listed.entries)))
            between = frozenset(each for number in numbers for each in _called(index.listed.entries[number]))
            return _condition(slot, name, between, said, resolver)
    return []
