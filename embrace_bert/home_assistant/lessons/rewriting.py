"""A row from a template, with the agent's slots.

The templates fix `domain: light` wherever they say "lights", and cut a duration into three numbers. The agent marks
such words as slots, so that what it learns of one type of thing, or of one duration, holds for all.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from embrace_bert.home_assistant.actions import ACTIONS, CLEAN_AREA, CUSTOM, GET_STATE, SECONDS_IN, TYPES, domains_of
from embrace_bert.home_assistant.lessons.templates import ORIGIN
from embrace_bert.home_assistant.words import words_of
from embrace_core.languages import Language
from embrace_core.rows import Json, Row, Span, is_fixed, spans_of, values_key
from embrace_core.typed import is_filler, read_typed

PLACES = ("name", "area", "floor")
_RENAMED = {
    **dict.fromkeys(("brightness", "percentage", "position", "volume_level", "temperature"), "level"),
    **dict.fromkeys(("device_class", "domain"), "type"),
}
# Their wording decides the response. That of the others follows from the entity and the slots.
_ASKING = (GET_STATE, "HassRespond", "HassClimateGetTemperature", "HassGetWeather")


def fixed_of(row: Row) -> dict[str, Json]:
    return {slot["name"]: slot["resolved"] for slot in row["slots"] if is_fixed(slot)}


def domains_in(row: Row) -> list[str]:
    """Those that its template names."""
    fixed = fixed_of(row).get("domain")
    return [fixed] if fixed else (row.get("requires_context") or {}).get("domain") or []


def _fixed(row: Row, values: Mapping[str, Json]) -> list[Span]:
    at = len(row["text"])
    return [{"name": name, "start": at, "end": at, "resolved": value} for name, value in values.items() if value]


def _renamed(slot: Span, row: Row) -> Span:
    name, label = slot["name"], row["label"]
    place: Span = {"name": name, "start": slot["start"], "end": slot["end"]}
    if name == "area" and label == CLEAN_AREA:  # it is not where the vacuum stands
        return place | {"name": "room", "list": "area"}
    if name == "name" and "Timer" in label:
        return place | {"name": "timer"}
    if name == "state" and domains_in(row) == ["person"]:
        return place | {"name": "zone"}
    if name == "temperature" and label == "set_color_temperature":
        return place | {"name": "kelvin"}
    return place | {"name": _RENAMED.get(name, name)} if name in (*_RENAMED, "type", "state", "item") else slot


def _duration(text: str, numbers: Sequence[Span], name: str, language: Language) -> Span | None:
    """From the first number to the word with which it reads as the same time."""
    counts = {slot["name"].removeprefix("start_"): float(str(slot["resolved"] or 0)) for slot in numbers}
    seconds = sum(SECONDS_IN[unit] * count for unit, count in counts.items())
    start, last = min(slot["start"] for slot in numbers), max(slot["end"] for slot in numbers)
    ends = [word.end() for word in re.finditer(r"\w+", text) if word.end() >= last][:4]
    fitting = [end for end in ends if read_typed(text[start:end], "duration", language) == seconds]
    fitting = [end for end in fitting if not is_filler(text[start:end].split()[-1], "duration", language)]
    return {"name": name, "start": start, "end": fitting[-1]} if fitting else None


@cache
def _pattern(phrases: tuple[str, ...]) -> re.Pattern[str]:
    longest_first = "|".join(map(re.escape, sorted(phrases, key=len, reverse=True))) or "(?!)"
    return re.compile(rf"\b({longest_first})\b", re.IGNORECASE)


def _found(name: str, phrases: Iterable[str], text: str, slots: Sequence[Span]) -> list[Span]:
    """The last of the phrases that is in no slot."""
    places = (match.span() for match in _pattern(tuple(phrases)).finditer(text))
    free = [
        (start, end) for start, end in places if all(end <= each["start"] or each["end"] <= start for each in slots)
    ]
    return [{"name": name, "start": start, "end": end} for start, end in free[-1:]]


def _with_type_and_reach(row: Row, slots: list[Span], language: Language) -> list[Span]:
    words, text, action = words_of(language.code), row["text"], ACTIONS[row["label"]]
    names, domains = {slot["name"] for slot in slots}, set(domains_in(row) or action.intents)
    may_have_type = "name" not in names or domains in ({"light"}, {"media_player"})
    if may_have_type and "type" not in names and not re.search(words["not_a_type"], text):
        types = [name for name in words["types"] if domains & domains_of(name)]
        types = [name for name in types if name != "music" or "name" not in names]  # as in "the music on the TV"
        slots = slots + _found("type", (each for name in types for each in words["types"][name]), text, slots)
    if names.isdisjoint((*PLACES, "room")):
        here, everywhere = (_found("reach", words["reach"][each], text, slots) for each in ("here", "everywhere"))
        slots = slots + (here or everywhere)
    if any(slot["name"] == "type" for slot in slots):
        slots = slots + _found("every", words["every"], text, slots)
    return slots


def rewritten(row: Row, language: Language) -> Row | None:
    """None where a value cannot be read as the template means it, such as "2700k" or some durations."""
    fixed, label, text = fixed_of(row), row["label"], row["text"]
    response = fixed.pop(ORIGIN)[1]
    if label.startswith(CUSTOM):  # their lists may be called as ours are
        slots = [slot for slot in row["slots"] if slot["name"] != ORIGIN]
        own = (
            each if is_fixed(each) or values_key(each) in PLACES else each | {"list": CUSTOM + values_key(each)}
            for each in slots
        )
        return row | {"slots": [*own, *_fixed(row, {"response": response})]}
    slots = [_renamed(slot, row) for slot in spans_of(row)]
    if any(slot["name"] == "kelvin" and text[slot["end"] :][:1].isalpha() for slot in slots):
        return None
    for name, prefix in (("duration", ""), ("start", "start_")):
        if numbers := [slot for slot in slots if slot["name"] in (prefix + unit for unit in SECONDS_IN)]:
            if (whole := _duration(text, numbers, name, language)) is None:
                return None
            slots = [*(slot for slot in slots if slot not in numbers), whole]
    unsaid = {"response": response if label in _ASKING else None, "type": fixed.get("type")}
    if label in ACTIONS and "type" not in fixed:
        slots = _with_type_and_reach(row, slots, language)
        if all(slot["name"] != "type" for slot in slots) and fixed.get("domain") not in (
            None,
            ACTIONS[label].usual_type,
        ):
            unsaid["type"] = fixed["domain"] if fixed["domain"] in TYPES else None
    slots = [*sorted(slots, key=lambda slot: slot["start"]), *_fixed(row, unsaid)]
    return {"text": text, "label": label, "slots": slots, "template": row["template"]}
