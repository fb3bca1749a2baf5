"""One of the model's commands, as the agent reads it, and the reason for not carrying it out."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from embrace_bert.home_assistant.home import Entity
from embrace_core.rows import Command, Json, Span, is_fixed


class Refusal(Exception):
    """`reason` is a key of the language's `refusals`, whose text may quote `words`.

    It could be mended by a choice among the `options`, or by a value for the slot `lacking`.
    """

    def __init__(self, reason: str, words: str = "", options: Sequence[Entity] = (), lacking: str = "") -> None:
        super().__init__(reason, words)
        self.reason, self.words, self.options, self.lacking = reason, words, options, lacking


def whole_words(text: str, slot: Span) -> str:
    """A tagger that cuts compounds may also cut a title."""
    start, end = slot["start"], slot["end"]
    touched = [each for each in re.finditer(r"\w+", text) if each.start() < end and start < each.end()]
    return text[min([start, *(each.start() for each in touched)]) : max([end, *(each.end() for each in touched)])]


@dataclass(frozen=True)
class Request:
    """`room` is the id of the speaker's area, and `earlier` what the turns that this one leans on said.

    A slot with no place in the text has the words of such a turn as its `value`, or none if a template fixed it.
    """

    text: str
    label: str
    slots: Mapping[str, Span]
    room: str | None
    earlier: str = ""

    @classmethod
    def of(cls, text: str, command: Command, room: str | None, earlier: str = "") -> "Request":
        slots = {slot["name"]: slot for slot in command["slots"]}
        if len(slots) < len(command["slots"]):  # an intent holds one value for each
            raise Refusal("unclear")
        return cls(text, command["label"] or "", slots, room, earlier)

    def value(self, name: str) -> Json:
        slot = self.slots.get(name)
        return slot and slot.get("resolved", slot["value"])

    def whole_words(self, name: str) -> str:
        slot = self.slots[name]
        return slot["value"] if is_fixed(slot) else whole_words(self.text, slot)

    def words(self, *names: str) -> str:
        """From the first of these slots to the last, as it was said, and then those from other turns."""
        slots = [self.slots[name] for name in names if name in self.slots]
        here = [slot for slot in slots if not is_fixed(slot)]
        said = self.text[min(slot["start"] for slot in here) : max(slot["end"] for slot in here)] if here else ""
        return " ".join(dict.fromkeys(filter(None, (said, *(slot["value"] for slot in slots if is_fixed(slot))))))

    def is_here(self, name: str) -> bool:
        return name in self.slots and not is_fixed(self.slots[name])

    @property
    def all_text(self) -> str:
        return f"{self.earlier} {self.text}"

    @property
    def starts_with_its_thing(self) -> bool:
        starts = (self.slots[name]["start"] for name in ("name", "type", "area") if self.is_here(name))
        return any(not self.text[:start].strip() for start in starts)

    @property
    def has_its_type_apart(self) -> bool:
        """As "the lamp by the TV" has."""
        between = len(self.words("name", "type").split()) - len(f"{self.words('name')} {self.words('type')}".split())
        return between > 0

    @property
    def place(self) -> dict[str, Json]:
        return {name: self.value(name) for name in ("area", "floor") if name in self.slots}
