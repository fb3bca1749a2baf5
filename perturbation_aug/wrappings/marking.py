"""Utterances in which some words have a role. A role is a slot of a reserved name, so noise carries it along."""

from collections.abc import Iterable

from embrace_core.utterance import Slot, Utterance

_PREFIX = "\0"
_CLOSING_MARKS = ",.?!;:%"


def marked(text: str, role: str) -> Utterance:
    """Marks at its edges have no role."""
    start, end = len(text) - len(text.lstrip(f"{_CLOSING_MARKS} ")), len(text.rstrip(f"{_CLOSING_MARKS} "))
    return Utterance(text, (Slot(_PREFIX + role, start, end),) if start < end else ())


def apart(utterance: Utterance) -> tuple[Utterance, tuple[Slot, ...]]:
    """The utterance with its real slots, and the stretches that have a role."""
    roles = [slot._replace(name=slot.name[1:]) for slot in utterance.slots if slot.name.startswith(_PREFIX)]
    slots = [slot for slot in utterance.slots if not slot.name.startswith(_PREFIX)]
    return Utterance(utterance.text, tuple(slots)), tuple(roles)


def piece(utterance: Utterance, start: int = 0, end: int | None = None) -> Utterance:
    """Some of its characters, with the slots that lie wholly in them."""
    text = utterance.text[start:end]
    inside = [slot for slot in utterance.slots if start <= slot.start and slot.end <= start + len(text)]
    return Utterance(text, tuple(Slot(slot.name, slot.start - start, slot.end - start) for slot in inside))


def without_last_mark(utterance: Utterance) -> Utterance:
    return piece(utterance, 0, max([len(utterance.text.rstrip(".?! ")), *(slot.end for slot in utterance.slots)]))


def joined(pieces: Iterable[Utterance]) -> Utterance:
    """With one space between two pieces, and none before a mark."""
    text, slots = "", list[Slot]()
    for each in pieces:
        if words := each.text.strip():
            text += " " if text and words[0] not in _CLOSING_MARKS else ""
            shift = len(text) - each.text.index(words)
            slots += [Slot(slot.name, slot.start + shift, slot.end + shift) for slot in each.slots]
            text += words
    return Utterance(text, tuple(slots))
