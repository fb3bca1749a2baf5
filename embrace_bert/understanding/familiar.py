"""An odd or misheard name must not make a request look strange, so the model also reads it with familiar names."""

from collections.abc import Sequence

from embrace_bert.understanding.part import Part
from embrace_bert.understanding.slots import FoundSlot, FreeSlot, ResolvedSlot, value_of
from embrace_core.catalogue import Catalogue, Listed


def with_familiar_names(part: Part, slots: Sequence[FoundSlot], trained_on: Catalogue) -> str:
    """The part's text, with a name from training for each listed slot. The `slots` are the whole utterance's."""
    start, end = part.place
    text = part.utterance[:end]
    for slot in reversed(slots):
        listed = trained_on.of(slot.name)
        if start <= slot.start and slot.end <= end and isinstance(listed, Listed) and listed.entries and _is_name(slot):
            text = text[: slot.start] + _familiar_name(slot, listed) + text[slot.end :]
    return part.lead + text[start:]


def _is_name(slot: FoundSlot) -> bool:
    return isinstance(slot, ResolvedSlot) or (not isinstance(slot, FreeSlot) and bool(slot.alternatives))


def _familiar_name(slot: FoundSlot, listed: Listed) -> str:
    """The entry's own name, or the list's first where that is new or is what was said."""
    entry = listed.by_id.get(str(value_of(slot)))
    if entry and entry.names[0].casefold() != slot.words.casefold():
        return entry.names[0]
    return listed.entries[0].names[0]
