"""An odd name or a long remark must not make a request look strange, so the model also reads it without them."""

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.part import Part
from embrace_bert.understanding.slots import FoundSlot, Place, ResolvedSlot, UnresolvedSlot
from embrace_core.slot_values import Listed

SHORTEST_REMARK = 3  # words


def made_familiar(part: Part, whole: Candidates) -> str:
    """The part's text, with a name from training for each listed slot, and without the harmless remarks in it."""
    changes = sorted([*_names(whole), *((place, "") for place in _remarks(whole))])
    pieces = []
    for piece in part.pieces:
        text, at = "", piece.start
        for place, words in changes:
            if piece.holds(place) and at <= place.start:
                text, at = text + part.utterance[at : place.start] + words, place.end
        pieces.append(text + part.utterance[at : piece.end])
    return part.lead + " ".join(pieces)


def _names(whole: Candidates) -> list[tuple[Place, str]]:
    lists = ((slot, whole.trained.of(slot.name)) for slot in whole.slots if _is_name(slot))
    return [
        (slot.place, _familiar_name(slot, each)) for slot, each in lists if isinstance(each, Listed) and each.entries
    ]


def _remarks(whole: Candidates) -> list[Place]:
    """None that opens the text: without its opening, "there is nothing good on TV" would look like a request."""
    later = (each for each in whole.reading.harmless if any(map(str.isalnum, whole.text[: each.start])))
    return [each for each in later if len(whole.text[each.start : each.end].split()) >= SHORTEST_REMARK]


def _is_name(slot: FoundSlot) -> bool:
    return bool(slot.entry if isinstance(slot, ResolvedSlot) else isinstance(slot, UnresolvedSlot) and slot.tied)


def _familiar_name(slot: FoundSlot, listed: Listed) -> str:
    """The entry's own name, or the list's first where that is new or is what was said."""
    entry = listed.by_id.get(slot.entry.id) if isinstance(slot, ResolvedSlot) and slot.entry else None
    if entry and entry.names[0].casefold() != slot.words.casefold():
        return entry.names[0]
    return listed.entries[0].names[0]
