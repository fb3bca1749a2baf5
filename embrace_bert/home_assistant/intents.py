"""A request as Home Assistant's intents, with the slots and units that its handlers take."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from embrace_bert.home_assistant import states
from embrace_bert.home_assistant.actions import (
    ACTIONS,
    CANCEL_ALL,
    CHANGE_BY,
    CLEAN_AREA,
    CUSTOM,
    FOR_LOCKS,
    GET_STATE,
    LIGHT_SET,
    OFF,
    ON,
    SECONDS_IN,
    SET_POSITION,
    SET_TEMPERATURE,
)
from embrace_bert.home_assistant.guards import OPENED_BY, Guard
from embrace_bert.home_assistant.home import Entity, Home
from embrace_bert.home_assistant.request import Refusal, Request
from embrace_bert.home_assistant.targets import ABOUT_ONE, Finder, Target
from embrace_bert.home_assistant.words import words_of
from embrace_core.languages import Language
from embrace_core.rows import Record
from embrace_core.typed import read_typed

CLEANS_AREAS = 16384  # a vacuum's feature
SHOPPING_LIST = "todo.shopping_list"
_OURS = ("name", "area", "floor", "room", "type", "every", "reach", "response", "level", "duration", "start")
_FREE_TEXT = ("item", "search_query", "message")
_RENAMED = {"kelvin": "temperature", "timer": "name", "zone": "state"}
_LEVELS = {
    LIGHT_SET: "brightness",
    "HassFanSetSpeed": "percentage",
    SET_POSITION: "position",
    "HassSetVolume": "volume_level",
    SET_TEMPERATURE: "temperature",
}
# The other handlers know their domain, and cannot choose by a device class.
_FOR_ANY_DOMAIN = (ON, OFF, GET_STATE, LIGHT_SET, SET_POSITION, "HassStopMoving", "HassToggle")
_FOR_ONE = re.compile("Climate|List|SearchAndPlay|Weather")


class Intent(NamedTuple):
    """`domain` is that of its entities, and `response` the key of its answer, where the wording decides that."""

    name: str
    slots: Record
    domain: str | None = None
    response: str | None = None


def intents_of(request: Request, guard: Guard) -> list[Intent]:
    finder = guard.finder
    guard.rooms(request)
    if request.label.startswith(CUSTOM):
        return [_custom(request, guard)]
    if request.label not in ACTIONS:
        return [_without_a_target(request, guard)]
    if request.label == CHANGE_BY:
        raise Refusal("relative")
    if request.label == CLEAN_AREA:
        return _cleaning(request, finder)
    request = _for_a_lock(request, finder)
    guard.target(request, target := finder(request))
    return _for_target(request, target, finder)


def _without_a_target(request: Request, guard: Guard) -> Intent:
    """Timers know an area only by its name, and no floor."""
    if "floor" in request.slots:
        raise Refusal("unfit", request.words("floor"))
    if request.label == CANCEL_ALL and not request.place:
        guard.whole_home(request)
    place = {slot: guard.finder.home.name_of(slot, key) for slot, key in request.place.items()}
    return Intent(request.label, place | _values(request, guard.finder.language), None, request.value("response"))


def _custom(request: Request, guard: Guard) -> Intent:
    """With names in place of ids, as Home Assistant's own agent gives them."""
    name, slots = request.label.removeprefix(CUSTOM), {slot: request.value(slot) for slot in request.slots}
    response, home = slots.pop("response", None), guard.finder.home
    if str(slots.get("name")).partition(".")[0] in OPENED_BY:
        guard.spelt(request)
    if name in _FOR_ANY_DOMAIN and slots.keys().isdisjoint(("name", "domain", "device_class")):
        raise Refusal("unclear")
    names = {slot: home.name_of(slot, slots[slot]) for slot in ("name", "area", "floor") if request.words(slot)}
    return Intent(name, slots | names, None, response)


def _for_a_lock(request: Request, finder: Finder) -> Request:
    entity = finder.home.entities.get(request.value("name"))
    is_a_lock = entity is not None and entity.domain == "lock" and finder.is_called(entity, request.words("name"))
    return replace(request, label=FOR_LOCKS[request.label]) if is_a_lock and request.label in FOR_LOCKS else request


def _cleaning(request: Request, finder: Finder) -> list[Intent]:
    """A vacuum that knows no areas starts only if it stands in that one."""
    area, words = request.value("room") or request.room, request.words("room")
    if area is None:
        raise Refusal("room", lacking="room")
    vacuums = [each for each in finder.home.entities.values() if each.domain == "vacuum"]
    vacuums = [each for each in vacuums if request.value("name") in (None, each.id)]
    able, there = (
        [each for each in vacuums if each.features & CLEANS_AREAS],
        [each for each in vacuums if each.area == area],
    )
    if able:
        floor = {"floor": finder.home.areas[area].floor} if area in finder.home.areas else {}
        nearest = [each for each in able if finder.home.is_in(each, floor)] or able
        if nearest[1:]:
            raise Refusal("several", options=nearest)
        is_plain = len(able) == 1 and "name" not in request.slots
        return [Intent(CLEAN_AREA, {"area": area} | ({} if is_plain else {"name": nearest[0].id}), "vacuum")]
    if len(there) != 1:
        raise Refusal("unfit" if vacuums else "none", words)
    return [Intent("HassVacuumStart", {"name": there[0].id}, "vacuum")]


def _for_target(request: Request, target: Target, finder: Finder) -> list[Intent]:
    """One intent for all of them, if Home Assistant would find just those. Else one for each."""
    entities, names = target.entities, ACTIONS[request.label].intents
    name, response = names[entities[0].domain], request.value("response")
    if name == GET_STATE and request.label != GET_STATE:
        response = "one"
    one_by_one = name == SET_TEMPERATURE and finder.is_for_all(request)
    if entities[1:] and not one_by_one and (_FOR_ONE.search(name) or response in ("one", "where")):
        raise Refusal("several", request.words("type", "area", "floor"), entities)
    if entities[1:] and response == "one_yesno":
        response = "all"

    def intent(name: str, which: Record, own: Sequence[Entity]) -> Intent:
        slots = which | _values(request, finder.language) | _for_domains(request, name, own, finder.language)
        return Intent(name, slots, own[0].domain, response)

    if request.label.startswith("HassShoppingList") and entities[0].id == SHOPPING_LIST:
        return [intent(request.label, {}, entities)]
    is_group = (
        not target.is_named and response not in ABOUT_ONE and all(names[each.domain] == name for each in entities)
    )
    if is_group and not one_by_one and (group := _as_group(name, target, finder.home)):
        return [intent(name, group, entities)]
    if name == GET_STATE and entities[1:]:  # each would give an answer of its own
        raise Refusal("several", request.words("type"), entities)
    return [intent(names[each.domain], {"name": each.id, **target.place}, [each]) for each in entities]


def _as_group(name: str, target: Target, home: Home) -> Record | None:
    domains = sorted({each.domain for each in target.entities})
    classes = sorted({each.device_class or "" for each in target.entities})
    found = [each for each in home.entities.values() if each.domain in domains and home.is_in(each, target.place)]
    group: Record = dict(target.place)
    if name in _FOR_ANY_DOMAIN:
        group["domain"] = _one_or_all(domains)
        if all(classes) and not {"cover", "binary_sensor"}.isdisjoint(domains):
            group["device_class"] = _one_or_all(classes)
            found = [each for each in found if each.device_class in classes]
    return group if group and set(found) == set(target.entities) else None


def _one_or_all(values: Sequence[str]) -> str | Sequence[str]:
    return values if values[1:] else values[0]


def _for_domains(request: Request, name: str, entities: Sequence[Entity], language: Language) -> Record:
    slots: Record = {}
    if "level" in request.slots:
        if name == SET_TEMPERATURE and _is_a_share(request, language):
            raise Refusal("unfit", request.words("name", "type"))
        if name != SET_TEMPERATURE and request.value("level") % 1:  # "a fifth" is not 0.2%
            raise Refusal("words", request.words("level"))
        slots[_LEVELS[name]] = request.value("level")
    if state := request.value("state"):
        slots["state"] = _one_or_all(sorted({own for each in entities for own in states.reported(state, each.domain)}))
    return slots


def _is_a_share(request: Request, language: Language) -> bool:
    """As "50%", "half" and "maximum" are, and no temperature is."""
    number = read_typed(request.words("level"), "number", language)
    percent = words_of(language.code)["percent"]
    return number != request.value("level") or any(each in request.all_text.lower() for each in percent)


def _values(request: Request, language: Language) -> Record:
    if request.words("item").lower() in words_of(language.code)["pronouns"]:
        raise Refusal("words", request.words("item"))
    slots = {_RENAMED.get(name, name): request.value(name) for name in request.slots if name not in _OURS}
    slots |= {name: request.whole_words(name) for name in _FREE_TEXT if name in slots}
    for name, prefix in (("duration", ""), ("start", "start_")):
        if name in request.slots:
            units = in_units(request.value(name), request.words(name), language)
            slots |= {prefix + unit: count for unit, count in units.items()}
    return slots


def in_units(seconds: float, words: str, language: Language) -> dict[str, int]:
    """Whole hours, minutes and seconds. "90 minutes" stays as it was said."""
    if round(seconds) < 1:
        raise Refusal("unfit", words)
    said = (
        int(word) if word.isdecimal() else language.numbers.value(word) for word in re.findall(r"\w+", words.lower())
    )
    for number in filter(None, said):
        for unit, size in SECONDS_IN.items():
            if number * size == seconds:
                return {unit: number}
    left, units = round(seconds), {}
    for unit, size in SECONDS_IN.items():
        units[unit], left = divmod(left, size)
    return {unit: count for unit, count in units.items() if count}
