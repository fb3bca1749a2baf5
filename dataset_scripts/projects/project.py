"""What another tool's files hold."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from dataset_scripts.rows import Located
from dataset_scripts.values import Values
from perturbation_aug.rows import Record


@dataclass
class Project:
    """A reader fills it as it goes. `language` is a code, where the files state one."""

    records: list[Located] = field(default_factory=list)
    values: Values = field(default_factory=dict)
    language: str | None = None
    out_of_scope_label: str | None = None


def joined(pieces: Iterable[tuple[str, str | None]]) -> Record:
    """A text and its slots, from pieces of text, each with its slot's name or None. No slot includes outer spaces."""
    text, slots = "", []
    for piece, name in pieces:
        if name and piece.strip():
            start = len(text) + len(piece) - len(piece.lstrip())
            slots.append({"name": name, "start": start, "end": start + len(piece.strip())})
        text += piece
    return {"text": text, "slots": slots}
