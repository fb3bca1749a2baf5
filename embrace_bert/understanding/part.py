"""Some of an utterance's words, which may be one request."""

from dataclasses import dataclass
from functools import cached_property

from embrace_bert.understanding.slots import Place


@dataclass(frozen=True)
class Part:
    """`pieces` are in the order in which they are read. There are several only for a correction or a compound.

    `lead` is a verb that it borrows from an earlier part, with a space after it. `slip` is what was said before
    the correction.
    """

    utterance: str
    pieces: tuple[Place, ...]
    lead: str = ""
    slip: "Part | None" = None

    @classmethod
    def whole(cls, utterance: str) -> "Part":
        return cls(utterance, (Place(0, len(utterance)),))

    @property
    def place(self) -> Place:
        return Place(min(each.start for each in self.pieces), max(each.end for each in self.pieces))

    @cached_property
    def text(self) -> str:
        """What the model reads."""
        return self.lead + " ".join(self.utterance[start:end] for start, end in self.pieces)

    def in_utterance(self, place: Place) -> Place:
        """Where some characters of `text` were said. Those of the lead count as the part's start."""
        at, found = len(self.lead), []
        for start, end in self.pieces:
            if place.start < at + end - start and at < place.end:
                found += [start + max(place.start - at, 0), min(start + place.end - at, end)]
            at += end - start + 1
        return Place(min(found, default=self.place.start), max(found, default=self.place.start))
