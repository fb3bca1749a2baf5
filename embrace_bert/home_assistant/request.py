"""One of the model's commands, as the agent reads it, and the reason for not carrying it out."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from embrace_core.rows import Command, Json, Span, is_fixed


class Refusal(Exception):
    """`reason` is a key of the language's `refusals`, whose text may quote `words`."""

    def __init__(self, reason: str, words: str = "") -> None:
        super().__init__(reason, words)
        self.reason, self.words = reason, words


@dataclass(frozen=True)
class Request:
    """`room` is the id of the speaker's area."""

    text: str
    label: str
    slots: Mapping[str, Span]
    room: str | None

    @classmethod
    def of(cls, text: str, command: Command, room: str | None) -> "Request":
        slots = {slot["name"]: slot for slot in command["slots"]}
        if len(slots) < len(command["slots"]):  # an intent holds one value for each
            raise Refusal("unclear")
        return cls(text, command["label"] or "", slots, room)

    def value(self, name: str) -> Json:
        slot = self.slots.get(name)
        return slot and slot.get("resolved", slot["value"])

    def whole_words(self, name: str) -> str:
        """A tagger that cuts compounds may also cut a title."""
        start, end = self.slots[name]["start"], self.slots[name]["end"]
        touched = [each for each in re.finditer(r"\w+", self.text) if each.start() < end and start < each.end()]
        return self.text[
            min([start, *(each.start() for each in touched)]) : max([end, *(each.end() for each in touched)])
        ]

    def words(self, *names: str) -> str:
        """From the first of these slots to the last, as it was said."""
        said = [self.slots[name] for name in names if name in self.slots and not is_fixed(self.slots[name])]
        return self.text[min(slot["start"] for slot in said) : max(slot["end"] for slot in said)] if said else ""

    @property
    def starts_with_its_thing(self) -> bool:
        starts = (self.slots[name]["start"] for name in ("name", "type", "area") if self.words(name))
        return any(not self.text[:start].strip() for start in starts)

    @property
    def place(self) -> dict[str, Json]:
        return {name: self.value(name) for name in ("area", "floor") if name in self.slots}
