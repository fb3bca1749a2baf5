"""Some of an utterance's words, which may be one request."""

from dataclasses import dataclass

from embrace_bert.understanding.slots import Place


@dataclass(frozen=True)
class Part:
    """`lead` is a verb that it borrows from an earlier part, with a space after it."""

    utterance: str
    place: Place
    lead: str = ""

    @classmethod
    def whole(cls, utterance: str) -> "Part":
        return cls(utterance, Place(0, len(utterance)))

    @property
    def text(self) -> str:
        """What the model reads."""
        return self.lead + self.utterance[self.place.start : self.place.end]

    def in_utterance(self, place: Place) -> Place:
        """Where some characters of `text` were said. Those of the lead count as the part's start."""
        start, end = (self.place.start + max(edge - len(self.lead), 0) for edge in place)
        return Place(start, end)
