"""A record's slots and commands, in whichever form they came, checked against its text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from dataset_scripts.cells import as_text, describe
from embrace_core.errors import UserError, quoted
from embrace_core.rows import Json, Record

_NAMES = ("name", "entity", "label", "slot", "type")
_OTHER_KEYS = {"start_offset": "start", "end_offset": "end", "startPos": "start", "endPos": "end"}
_OFFSET = re.compile(r"[0-9]{1,9}(\.0+)?")  # data frames write 3 as 3.0 or "3"


def read_slots(given: Json, text: str) -> list[Record]:
    """Slots in the order of the text, and after them those that have no words."""
    if not isinstance(given, list | tuple):
        raise UserError(f'slots must be a list of {{"name", "start", "end"}}, but is {describe(given)}.')
    items = list(map(_under_our_names, given))
    slots = [_slot(item, text) for item in (items if text.isascii() else _in_code_points(items, text))]
    fixed = [slot for slot in slots if "start" in slot and slot["start"] == slot["end"]]
    spans = [slot for slot in slots if "start" in slot and slot["start"] < slot["end"]]
    for slot in slots:
        if "start" not in slot and "value" in slot and _place(slot, text, spans):
            spans.append(slot)
    spans.sort(key=lambda slot: slot["start"])
    for left, right in pairwise(spans):
        if right["start"] < left["end"]:
            raise UserError(f"the slots {quoted([left['name'], right['name']])} overlap. Shorten or remove one.")
    return spans + fixed + [slot for slot in slots if "start" not in slot]


def without_places(given: Sequence[Json], said: str) -> list[Record]:
    """Slots with their words as `value`. Those that have offsets count them in `said`."""
    items = list(map(_under_our_names, given))
    if not said and any(isinstance(item, Mapping) and item.get("start") != item.get("end") for item in items):
        raise UserError(
            "the slots have offsets, and the row has no words to count them in.\n"
            '  Add what was said as "reference", or give each slot its "value" or "resolved" alone.'
        )
    slots = read_slots(items, said) if said else [_slot(item, said) for item in items]
    return [
        ({"value": said[slot["start"] : slot["end"]]} if slot.get("start") != slot.get("end") else {})
        | {key: each for key, each in slot.items() if key not in ("start", "end")}
        for slot in slots
    ]


def _under_our_names(item: Json) -> Json:
    if isinstance(item, Sequence) and not isinstance(item, str) and len(item) == 3:  # spaCy's [start, end, name]
        return dict(zip(("start", "end", "name"), item, strict=True))
    if not isinstance(item, Mapping) or item.keys().isdisjoint(("labels", "start_offset", "endPos")):
        return item
    renamed = {_OTHER_KEYS.get(key, key): value for key, value in item.items()}
    if isinstance(item.get("labels"), list) and len(item["labels"]) == 1:  # Label Studio
        renamed["name"] = renamed.pop("labels")[0]
    if type(item.get("endPos")) is int:  # LUIS names the last character
        renamed["end"] += 1
    return renamed


def _in_code_points(items: list[Json], text: str) -> list[Json]:
    """Browsers count an emoji as two. It shows when the slots' own words are at their offsets only if counted so."""
    units = text.encode("utf-16-le")
    if len(units) == 2 * len(text):
        return items
    placed = [
        item for item in items if isinstance(item, Mapping) and type(item.get("start")) is type(item.get("end")) is int
    ]
    moved = {
        id(item): {
            **item,
            **{edge: len(units[: 2 * item[edge]].decode("utf-16-le", "ignore")) for edge in ("start", "end")},
        }
        for item in placed
    }

    def agreeing(slots: Iterable[Mapping[str, Json]]) -> int:
        return sum(text[slot["start"] : slot["end"]] == slot.get("text", slot.get("value")) for slot in slots)

    return [moved.get(id(item), item) for item in items] if agreeing(moved.values()) > agreeing(placed) else items


def _place(slot: Record, text: str, taken: list[Record]) -> bool:
    """Find a slot by its words: at the first free place, as whole words if they occur so."""
    words = re.escape(as_text(slot["value"], "a slot's value").strip())
    for pattern in (rf"(?<!\w){words}(?!\w)", rf"(?i)(?<!\w){words}(?!\w)", words) if words else ():
        for match in re.finditer(pattern, text):
            if all(match.end() <= other["start"] or other["end"] <= match.start() for other in taken):
                slot["start"], slot["end"] = match.span()
                del slot["value"]
                return True
    if "resolved" in slot:
        return False
    raise UserError(
        f'the slot "{slot["name"]}" has no offsets, and its value {describe(slot["value"])} is not in the text.\n'
        '  Give the words as they stand there, or "start" and "end".'
    )


def _slot(item: Json, text: str) -> Record:
    match item:  # the usual case, which would otherwise take most of the time of reading a row
        case {"name": str(name), "start": start, "end": end} if len(item) == 3 and type(start) is type(end) is int:
            if name and 0 <= start < end <= len(text) and not text[start:end].isspace():
                return {"name": name, "start": start, "end": end}
    key = next((key for key in _NAMES if item.get(key)), None) if isinstance(item, Mapping) else None
    own = {field: value for field, value in item.items() if value is not None} if key else {}
    has_offsets = all(_OFFSET.fullmatch(str(own.get(edge))) for edge in ("start", "end"))
    if not has_offsets and (own.keys() & {"start", "end"} or not own.keys() & {"value", "resolved"}):
        raise UserError(
            f'a slot needs a "name", and its "value" or whole numbers "start" and "end", but is {describe(item)}.'
        )
    name = as_text(own.pop(key), "a slot's name")
    if role := own.pop("role", None):
        name = f"{name}.{role}"
    if not has_offsets:
        return {"name": name, **own}
    start, end = int(float(own.pop("start"))), int(float(own.pop("end")))
    if start == end and "resolved" in own:  # no words stand for it
        return {"name": name, "start": start, "end": end, **own}
    if not 0 <= start < end <= len(text) or text[start:end].isspace():
        raise UserError(
            f'the slot "{name}" runs from {start} to {end}, which is no word of this text of {len(text)} characters.\n'
            "  Count characters from 0, with the end one past the slot's last."
        )
    words = own.pop("text") if isinstance(own.get("text"), str) else text[start:end]
    if words.casefold().split() != text[start:end].casefold().split():
        raise UserError(
            f'the slot "{name}" says that it is {describe(words)}, but its offsets give {describe(text[start:end])}.\n'
            '  Mend the offsets, or leave them out and give the words as "value".'
        )
    if own.get("value") == text[start:end]:
        del own["value"]
    return {**own, "name": name, "start": start, "end": end}


def read_commands(given: Sequence[Mapping[str, Json]]) -> list[Record]:
    commands = []
    for command in given:
        label, slots = command.get("label", command.get("intent")), command.get("slots") or []
        named = isinstance(slots, list) and all(isinstance(slot, Mapping) and slot.get("name") for slot in slots)
        if not named or (label is None and not slots) or not all(slot.keys() & {"resolved", "value"} for slot in slots):
            raise UserError(
                f"{describe(command)} is not a command.\n"
                '  Write {"label": "call", "slots": [{"name": "contact", "resolved": "Ann"}]}.'
            )
        commands.append(
            {**command, "label": None if label is None else as_text(label, "a command's label"), "slots": slots}
        )
    return commands
