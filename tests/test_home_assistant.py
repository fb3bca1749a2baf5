"""What a Home Assistant agent makes of its model's commands."""

import json
import re

import pytest
from jinja2 import Template

from embrace_bert.home_assistant.agent import Agent, Kept
from embrace_bert.home_assistant.home import Entity, Home, Place
from embrace_bert.home_assistant.intents import CLEANS_AREAS, in_units
from embrace_bert.home_assistant.lessons.data import agent_data
from embrace_core.catalogue import Catalogue
from embrace_core.languages import ENGLISH

ENTITIES = [
    Entity("light.kitchen", ("Kitchen light",), area="kitchen"),
    Entity("light.spots", ("Spots",), area="kitchen"),
    Entity("light.entry", ("Lantern",), area="entry"),
    Entity("switch.porch", ("Porch lamp",), area="porch"),
    Entity("switch.pump", ("Pump",), area="porch"),
    Entity("lock.front", ("Front door",), area="entry"),
    Entity("lock.inner", ("Inner door",), area="entry"),
    Entity("lock.safe", ("Gun safe",), area="porch"),
    Entity("switch.heater", ("Garden heater",), area="garage"),
    Entity("cover.blind", ("Velux",), "blind", "kitchen"),
    Entity("cover.garage", ("Opener",), "garage", "garage"),
    Entity("valve.garden", ("Garden valve",), area="porch"),
    Entity("fan.one", ("Breeze",), area="entry"),
    Entity("climate.one", ("Nest",), area="entry"),
    Entity("sensor.porch", ("Probe",), "temperature", "porch"),
    Entity("media_player.on", ("Sonos",), "speaker", "kitchen"),
    Entity("media_player.off", ("Box",), "speaker", "porch"),
    Entity("vacuum.one", ("Dusty",), area="entry", features=CLEANS_AREAS),
    Entity("todo.jobs", ("Jobs",)),
]
AREAS = {"kitchen": Place(("Kitchen",), "ground"), "entry": Place(("Entry",), "ground"), "porch": Place(("Porch",))}
AREAS["garage"] = Place(("Garage",))
HOME = Home(
    {each.id: each for each in ENTITIES},
    AREAS,
    {"ground": Place(("Ground",))},
    {key: key for key in AREAS},
    {"media_player.on": "playing", "media_player.off": "idle"},
)
SLOT = re.compile(r"\[(.*?)\]\((\w+)=(.*?)\)")


@pytest.fixture(scope="module")
def english():
    return agent_data("en", None, Catalogue(), 0)


def answer(marked, room=None, responses=()):
    """Of a model that is always right. A command is written as `label: turn on the [lamp](name=light.a)`."""
    label, _, rest = marked.partition(": ")
    text, slots = SLOT.sub(r"\1", rest), []
    for found in SLOT.finditer(rest):
        start, (words, name, value) = len(SLOT.sub(r"\1", rest[: found.start()])), found.groups()
        resolved = json.loads(value) if value[:1].isdigit() else value
        slots.append({"name": name, "start": start, "end": start + len(words), "value": words, "resolved": resolved})

    def predict(row):
        commands = [] if " in ten " in row["text"] else [{"label": label, "slots": slots}]
        return {"text": row["text"], "commands": commands, "declined": None if commands else "unsure", "why": None}

    return Agent(predict, ENGLISH, Kept(responses, ["on", "off", "cancel", "all", "timers"])).answer(
        text.strip(), {"device_id": room}, HOME
    )


@pytest.mark.parametrize(
    ("marked", "room", "intent", "slots"),
    [
        (
            "HassTurnOff: [entry](area=entry) [lights](type=light) off",
            None,
            "HassTurnOff",
            {"area": "entry", "domain": "light"},
        ),
        ("HassTurnOn: [kitchen](area=kitchen) [light](type=light) on", None, "HassTurnOn", {"name": "light.kitchen"}),
        ("HassTurnOn: [lights](type=light) on", "kitchen", "HassTurnOn", {"area": "kitchen", "domain": "light"}),
        ("HassTurnOn: [lights](type=light) on", "porch", "HassTurnOn", {"name": "switch.porch", "area": "porch"}),
        ("HassTurnOff: [all](every=every) [lights](type=light) off", "entry", "HassTurnOff", {"domain": "light"}),
        (
            "HassTurnOff: [hall](every=every) [lights](type=light) off",
            "entry",
            "HassTurnOff",
            {"area": "entry", "domain": "light"},
        ),
        (
            "HassTurnOff: [ground](floor=ground) [fans](type=fan) off",
            None,
            "HassTurnOff",
            {"floor": "ground", "domain": "fan"},
        ),
        (
            "HassTurnOff: [all](every=every) [lights](type=light) off [here](reach=here)",
            "entry",
            "HassTurnOff",
            {"area": "entry", "domain": "light"},
        ),
        (
            "HassTurnOn: [antry](area=entry) [lights](type=light) on",
            None,
            "HassTurnOn",
            {"area": "entry", "domain": "light"},
        ),
        ("lock: lock the [font door](name=lock.front)", None, "HassTurnOn", {"name": "lock.front"}),
        (
            "HassTurnOff: [all](every=every) [lights](type=light) off now, I'm tired",
            None,
            "HassTurnOff",
            {"domain": "light"},
        ),
        (
            "HassSetPosition: close [Velux](name=cover.blind) to [30](level=30)",
            None,
            "HassSetPosition",
            {"name": "cover.blind", "position": 30},
        ),
        (
            "HassBroadcast: say [come down](message=come down)stairs",
            None,
            "HassBroadcast",
            {"message": "come downstairs"},
        ),
        ("HassCancelAllTimers: cancel all timers", None, "HassCancelAllTimers", {}),
        ("HassTurnOn: [fan](type=fan) on", "kitchen", "HassTurnOn", {"name": "fan.one"}),
        (
            "open: open the [curtains](type=curtain)",
            "kitchen",
            "HassTurnOn",
            {"area": "kitchen", "domain": "cover", "device_class": "blind"},
        ),
        (
            "set_level: [Nest](name=climate.one) to [twenty](level=20)",
            None,
            "HassClimateSetTemperature",
            {"name": "climate.one", "temperature": 20},
        ),
        (
            "open: open the [garage](area=garage)",
            None,
            "HassTurnOn",
            {"area": "garage", "domain": "cover", "device_class": "garage"},
        ),
        ("unlock: unlock the [front door](name=lock.front)", None, "HassTurnOff", {"name": "lock.front"}),
        (
            "lock: lock the [entry](area=entry) [doors](type=door)",
            None,
            "HassTurnOn",
            {"area": "entry", "domain": "lock"},
        ),
        ("start: water the garden[](type=sprinkler)", None, "HassTurnOn", {"name": "valve.garden"}),
        ("start: start [Dusty](name=vacuum.one)", None, "HassVacuumStart", {"name": "vacuum.one"}),
        ("stop: stop the [music](type=music)", "porch", "HassMediaPause", {"name": "media_player.on"}),
        (
            "set_level: [Breeze](name=fan.one) to [30](level=30)",
            None,
            "HassFanSetSpeed",
            {"name": "fan.one", "percentage": 30},
        ),
        (
            "set_level: [Velux](name=cover.blind) to [30](level=30)",
            None,
            "HassSetPosition",
            {"name": "cover.blind", "position": 30},
        ),
        (
            "HassClimateGetTemperature: how warm is it",
            "porch",
            "HassGetState",
            {"name": "sensor.porch", "area": "porch"},
        ),
        (
            "HassGetState: is [Pump](name=switch.pump) [open](state=open)[](response=one_yesno)",
            None,
            "HassGetState",
            {"name": "switch.pump", "state": "on"},
        ),
        (
            "HassGetState: any [doors](type=door) [locked](state=locked)[](response=any)",
            "porch",
            "HassGetState",
            {"domain": "lock", "state": "locked"},
        ),
        ("HassVacuumCleanArea: clean the [porch](room=porch)", None, "HassVacuumCleanArea", {"area": "porch"}),
        ("HassCancelTimer: cancel the [kitchen](area=kitchen) timer", None, "HassCancelTimer", {"area": "Kitchen"}),
        (
            "HassStartTimer: [half an hour](duration=1800) for [tea](timer=tea)",
            None,
            "HassStartTimer",
            {"minutes": 30, "name": "tea"},
        ),
        (
            "HassTurnOn: [Spots](name=light.spots) on in ten minutes",
            None,
            "HassStartTimer",
            {"conversation_command": "Spots on", "minutes": 10},
        ),
        ("custom:Feed: feed [Pump](name=switch.pump)[](response=ok)", None, "Feed", {"name": "Pump"}),
    ],
)
def test_a_command_becomes_an_intent_for_just_what_was_said(marked, room, intent, slots):
    assert [(each.name, each.slots) for each in answer(marked, room).intents] == [(intent, slots)]


@pytest.mark.parametrize(
    ("marked", "room", "words"),
    [
        ("HassTurnOff: [entry](area=entry) off", None, "didn't understand"),
        ("custom:HassTurnOff: [entry](area=entry) off", None, "didn't understand"),
        ("HassTurnOff: [front door](name=lock.front) off", None, "doesn't work for front door"),
        ("HassTurnOff: [entry](area=entry) [lock](type=lock) off", None, "doesn't work for entry lock"),
        ("unlock: unlock the [door](type=door)", "entry", "more than one"),
        ("open: open the [door](type=door)", "entry", "found no door"),
        ("HassTurnOn: turn on the [garden](name=valve.garden)", None, "didn't understand"),
        ("HassTurnOn: [fan](type=fan) on [here](reach=here)", "kitchen", "found no fan on here"),
        ("HassTurnOn: [lights](type=light) on", None, "which room"),
        ("HassTurnOn: [Pump](name=switch.pump) in the [entry](area=entry) on", None, "anything called"),
        ("HassTurnOn: [Spots](name=light.spots) and the [lights](type=light) on", None, "anything called"),
        ("set_level: [Nest](name=climate.one) to [50](level=50)%", None, "doesn't work"),
        ("set_level: [Nest](name=climate.one) to [half](level=50)", None, "doesn't work"),
        ("set_level: [Spots](name=light.spots) to [a fifth](level=0.2)", None, "understand: a fifth"),
        ("HassListAddItem: add [them](item=them) to [jobs](name=todo.jobs)", None, "understand: them"),
        ("open: open the [kitchen](area=kitchen)", None, "didn't understand"),
        ("HassTurnOn: [pantry](area=entry) [lights](type=light) on", None, "called pantry"),
        ("unlock: unlock the [font door](name=lock.front)", None, "called font door"),
        ("unlock: unlock the [door](type=door) to [the house](reach=everywhere)", None, "more than one"),
        ("unlock: unlock the [door](type=door)", "porch", "more than one"),
        ("unlock: [Front door](name=lock.front) unlocked?", None, "didn't understand"),
        ("open: open the [carriage door](type=garage)", None, "called carriage door"),
        ("open: open the [water valve](type=water)", "porch", "found no water valve"),
        ("start: water [here](reach=here)[](type=sprinkler)", "garage", "found no"),
        ("HassTurnOff: [all](every=every) [lights](type=light) outside off", None, "understand: outside"),
        ("HassTurnOff: [both](every=every) [lights](type=light) off", None, "more than one"),
        ("HassSetPosition: close [Opener](name=cover.garage) to [90](level=90)", None, "understand: 90"),
        ("HassSetPosition: close [Velux](name=cover.blind) [a quarter](level=25)", None, "understand: a quarter"),
        ("set_level: turn [Nest](name=climate.one) up [2](level=2)", None, "only set"),
        ("change_by: dim [Spots](name=light.spots)", None, "only set"),
        ("HassCancelAllTimers: cancel all timers [upstairs](floor=ground)", None, "work for upstairs"),
        ("HassCancelAllTimers: cancel all pasta timers", None, "understand: pasta"),
        ("custom:HassTurnOff: release the [front drawer](name=lock.front)", None, "called front drawer"),
        ("HassMediaPause: pause [Box](name=media_player.off)", None, "playing"),
        ("HassShoppingListAddItem: add [tea](item=tea) to the shopping list", None, "found nothing"),
        ("unlock: unlock the [front door](name=lock.front) in ten minutes", None, "didn't understand"),
        ("HassTurnOn: [{{ x }}](name=light.gone) on", None, "called x."),
    ],
)
def test_what_is_wider_or_other_than_was_said_gets_a_spoken_reason(marked, room, words):
    found = answer(marked, room)
    assert not found.intents and words in found.refusal


@pytest.mark.parametrize(
    ("every", "thing", "areas"), [("", "fan", ["entry"]), ("", "light", []), ("all", "light", ["kitchen", "entry"])]
)
def test_of_areas_with_one_name_the_only_one_with_the_thing_counts_or_all_do(every, thing, areas):
    def predict(row):
        area = {"name": "area", "start": 4, "end": 8, "value": "room", "resolved": row["context"]["near"].get("area")}
        area["alternatives"] = [{"resolved": "kitchen"}, {"resolved": "entry"}]
        slots = [area, {"name": "type", "start": 9, "end": 9 + len(thing), "value": thing}]
        slots += [{"name": "every", "start": 0, "end": 3, "value": every}] if every else []
        command = {"label": "HassTurnOn", "slots": slots}
        return {**row, **command, "commands": [command] if area["resolved"] else [], "declined": None, "why": None}

    found = Agent(predict, ENGLISH, Kept()).answer(f"{every or 'the'} room {thing} on", None, HOME)
    assert [each.slots["area"] for each in found.intents] == areas


@pytest.mark.parametrize(
    ("words", "seconds", "wanted"),
    [("90 minutes", 5400, {"minutes": 90}), ("an hour and a half", 5400, {"hours": 1, "minutes": 30})],
)
def test_a_duration_is_in_whole_units(words, seconds, wanted):
    assert in_units(seconds, words, ENGLISH) == wanted


@pytest.mark.parametrize(
    ("marked", "spoken"),
    [
        ("unlock: unlock the [front door](name=lock.front)", "Unlocking"),
        ("close: close the [kitchen](area=kitchen) [blinds](type=blind)", "Closing the blinds"),
        ("HassStartTimer: timer for [an hour](duration=3600)", "Timer set for 1 hour"),
        ("HassListAddItem: add [{{ 6*7 }}](item={{ 6*7 }}) to [jobs](name=todo.jobs)", "Added {{ 6*7 }}"),
    ],
)
def test_the_answer_is_home_assistants_own_and_gets_the_words_as_data(english, marked, spoken):
    (intent,) = answer(marked, responses=english.kept.responses).intents
    assert "6*7" not in intent.text and Template(intent.text).render(slots=intent.slots).strip() == spoken


def test_a_home_has_only_what_is_exposed_and_a_device_gives_its_area():
    def state(key, **attributes):
        return {"entity_id": key, "state": "on", "attributes": attributes}

    home = Home.of(
        {
            "areas": [{"area_id": "den", "name": "Den", "aliases": ["Snug"], "floor_id": None}],
            "floors": [],
            "devices": [{"id": "hub", "area_id": "den"}, {"id": "child", "area_id": None, "parent_device_id": "hub"}],
            "entries": {"light.a": {"area_id": None, "device_id": "child", "aliases": [None, "Glow"]}, "light.b": None},
            "exposed": {"light.a", "light.b", "light.c"},
            "states": [
                state("light.a", friendly_name="Lamp"),
                state("light.b"),
                state("lock.a"),
                state("light.c", friendly_name="💡"),
            ],
        }
    )
    assert home.catalogue().written()["name"] == {
        "light.a": {"names": ["Lamp", "Glow"], "kind": "light", "area": "den"},
        "light.b": {"names": ["b"], "kind": "light"},
    }
