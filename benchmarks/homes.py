"""Homes to ask the Home Assistant agent in, and what its intents would do there."""

from collections.abc import Iterable, Iterator
from itertools import product
from random import Random

from embrace_bert.home_assistant.agent import Spoken
from embrace_bert.home_assistant.home import Entity, Home, Place
from embrace_bert.home_assistant.intents import CLEANS_AREAS, SHOPPING_LIST
from embrace_core.rows import Json, Record

ROOM = "speakers_room"
_COVERS = ("awning", "blind", "curtain", "door", "garage", "gate", "shade", "shutter", "window")
_DOMAINS = ("light", "fan", "switch", "lock", "climate", "media_player", "vacuum", "lawn_mower")
# What an intent does, in the words of `sentences/home-assistant.jsonl`: by the domain, by a slot, or always.
_SWITCHING = {
    "HassTurnOn": {"cover": "open", "valve": "open", "lock": "lock", None: "on"},
    "HassTurnOff": {"cover": "close", "valve": "close", "lock": "unlock", None: "off"},
}
_SETTING = {"percentage": "speed", "volume_level": "volume", "item": "add"}
_SETTING |= {name: name for name in ("brightness", "color", "position", "temperature")}
_PLAIN = {"MediaPause": "pause", "MediaUnpause": "resume", "MediaNext": "next", "MediaPrevious": "previous"}
_PLAIN |= {"MediaPlayerMute": "mute", "VacuumStart": "start", "VacuumReturnToBase": "dock"}
_PLAIN |= {"GetState": "ask", "ClimateGetTemperature": "ask"}
_OWN_DOMAINS = {
    "Media": "media_player",
    "Volume": "media_player",
    "Climate": "climate",
    "Vacuum": "vacuum",
    "Fan": "fan",
}


def _home(entities: Iterable[Entity], areas: dict[str, Place]) -> Home:
    """Each area has a satellite of its own id, and every media player is playing."""
    floors = {each.floor: Place((each.floor,)) for each in areas.values() if each.floor}
    by_id = {each.id: each for each in entities}
    states = {key: "playing" for key, each in by_id.items() if each.domain == "media_player"}
    return Home(by_id, areas, floors, {key: key for key in areas}, states)


def fixture_home(fixture: Record) -> Home:
    """From a `_fixtures.yaml` of Home Assistant's voice benchmark."""

    def entity(given: Record) -> Entity:
        device_class = (given.get("attributes") or {}).get("device_class", "").rpartition(".")[2].lower()
        return Entity(given["id"], (given["name"],), device_class or None, given.get("area"))

    areas = {each["id"]: Place((each["name"],), each.get("floor")) for each in fixture["areas"]}
    return _home(map(entity, fixture["entities"]), areas)


def home_for_test(file: Record, slots: Record) -> tuple[Home, str]:
    """With the speaker's area. The tests are for a matcher that does not look at the home, so they list little.

    An entity with no area is put where the test says. A test that names none gets one of each type in each area.
    """
    areas = {each["name"]: Place((each["name"],), each.get("floor")) for each in file.get("areas", ())}
    areas |= {f"on {each['name']}": Place((f"Q{at}",), each["name"]) for at, each in enumerate(file.get("floors", ()))}
    room = next((each["name"] for each in file.get("areas", ()) if each.get("context_area")), ROOM)
    areas.setdefault(room, Place(("Q",)))
    there = slots.get("area") or (f"on {slots['floor']}" if "floor" in slots else None)
    entities = [
        Entity(
            f"{each['domain']}.{at}",
            (each["name"],),
            each.get("attributes", {}).get("device_class"),
            each.get("area", there),
            CLEANS_AREAS,
        )
        for at, each in enumerate(file.get("entities", ()))
    ]
    if "name" not in slots or "Timer" in file["intent"]:
        kinds = [*((domain, None) for domain in _DOMAINS), *(("cover", each) for each in _COVERS)]
        only_one = "Vacuum" in file["intent"] and "floor" not in slots
        places = [there or room] if only_one else areas
        entities = [
            Entity(f"{domain}.x{at}", (f"X{at}",), device_class, area, CLEANS_AREAS)
            for at, (area, (domain, device_class)) in enumerate(product(places, kinds))
        ]
        entities += [
            Entity(SHOPPING_LIST, ("Shopping List",)),
            Entity("weather.x", ("XW",)),
            Entity("person.x", ("XP",)),
        ]
    return _home(entities, areas), room


def large_home() -> tuple[Home, list[str]]:
    """1,000 entities in 50 areas, and 300 different requests."""
    sides = ("north", "south", "east", "west", "guest")
    kinds = ("bedroom", "bathroom", "office", "lounge", "kitchen", "hall", "studio", "terrace", "cellar", "gym")
    things = {
        "light": ("ceiling light", "desk lamp", "spots", "wall light", "LED strip", "floor lamp"),
        "switch": ("heater", "charger", "socket 1", "socket 2"),
        "sensor": ("temperature", "humidity", "power", "battery"),
        "cover": ("left blind", "right blind"),
        **{
            domain: (name,)
            for domain, name in (("fan", "fan"), ("media_player", "speaker"), ("climate", "radiator"), ("lock", "door"))
        },
    }
    areas = {f"{side} {kind}": Place((f"{side} {kind}",), side) for side, kind in product(sides, kinds)}
    named = [(domain, area, name) for area in areas for domain, names in things.items() for name in names]
    home = _home(
        (Entity(f"{domain}.{at}", (f"{area} {name}",), None, area) for at, (domain, area, name) in enumerate(named)),
        areas,
    )
    frames = (
        "Turn on the {} desk lamp.",
        "Switch off the lights in the {}.",
        "Could you close the left blind in the {}?",
        "Set the {} radiator to 21 degrees.",
        "Is the {} door locked?",
        "Pause the music in the {}, please.",
    )
    return home, Random(0).sample([frame.format(area) for frame in frames for area in areas], 300)


def effects(intent: Spoken, home: Home) -> Iterator[tuple[Json, ...]]:
    """For each entity that Home Assistant would choose."""
    name, slots = intent.name, intent.slots
    own = next((domain for word, domain in _OWN_DOMAINS.items() if word in name), None)
    place = {key: slots[key] for key in ("area", "floor") if key in slots}
    if "Timer" in name or not (own or slots.keys() & {"name", "domain"}):
        yield (name,)
        return
    for entity in home.entities.values():
        wanted = (
            (slots.get("name"), entity.id),
            (slots.get("domain", own), entity.domain),
            (slots.get("device_class"), entity.device_class),
        )
        if home.is_in(entity, place) and all(
            given in (None, has) or (isinstance(given, list) and has in given) for given, has in wanted
        ):
            if name in _SWITCHING:
                yield _SWITCHING[name].get(entity.domain, _SWITCHING[name][None]), entity.id
            elif slot := next((each for each in slots if each in _SETTING), None):
                yield _SETTING[slot], entity.id, slots[slot].lower() if slot == "item" else slots[slot]
            elif "volume_step" in slots:
                yield {"up": "louder", "down": "quieter"}.get(slots["volume_step"], name), entity.id
            else:
                yield _PLAIN.get(name.removeprefix("Hass"), name), entity.id
