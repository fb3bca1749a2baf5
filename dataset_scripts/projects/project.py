"""What another tool's files hold."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from dataset_scripts.offered_values import Entries, add_names, opened
from dataset_scripts.rows import Located
from embrace_core.catalogue import Catalogue, Written
from embrace_core.errors import UserError
from embrace_core.rows import Record
from embrace_core.slot_values import ANYTHING_ELSE


class Wishes(NamedTuple):
    """What templates need beside their files: the user's values for the lists that they leave open, and a seed.

    With `keeps_unfit`, a template gives rows even if no entry is of its kind: the user may add a lock after training.
    """

    values: Catalogue | None = None
    seed: int = 0
    keeps_unfit: bool = False


@dataclass
class Project:
    """A reader fills it as it goes. `language` is a code, where the files state one."""

    records: list[Located] = field(default_factory=list)
    values: dict[str, Written] = field(default_factory=dict)
    language: str | None = None
    out_of_scope_label: str | None = None

    def offer(self, slot: str, entry: Written | None) -> None:
        """Give a slot a type or more entries. Where two intents differ on a slot, a type goes before a list."""
        known = self.values.get(slot)
        if isinstance(entry, str) and not isinstance(known, str):
            self.values[slot] = entry
        elif isinstance(entry, dict) and entry and not isinstance(known, str):
            self.values[slot] = entries = known or {}
            for key, names in entry.items():
                add_names(entries, key, names)
            self.values[slot] = opened(entries) if entry.get(ANYTHING_ELSE) == [] else entries


@contextmanager
def laid_out_as(place: object, what: str) -> Iterator[None]:
    """Turn a missing or mistyped field of an export into one message."""
    try:
        yield
    except UserError:
        raise
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        fault = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise UserError(
            f"{place} is not laid out as {what} ({fault}).\n  Export it again, or mend that part."
        ) from None


def with_synonyms(pairs: Iterable[tuple[object, Iterable[object] | None]], is_open: bool = False) -> Entries:
    """From canonical values, each with its other names."""
    entries: Entries = {}
    for value, synonyms in pairs:
        add_names(entries, value, [value, *(synonyms or ())])
    return opened(entries) if is_open else entries


def joined(pieces: Iterable[tuple[str, str | None]]) -> Record:
    """A text and its slots, from pieces of text, each with its slot's name or None. No slot includes outer spaces."""
    text, slots = "", []
    for piece, name in pieces:
        if name and piece.strip():
            start = len(text) + len(piece) - len(piece.lstrip())
            slots.append({"name": name, "start": start, "end": start + len(piece.strip())})
        text += piece
    return {"text": text, "slots": slots}
