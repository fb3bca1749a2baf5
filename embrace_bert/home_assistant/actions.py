"""What an agent's labels do in Home Assistant, and which entities its words for a type of thing stand for.

Home Assistant has one intent for turning off, closing and unlocking. Here each is a label, so that no doubt about a
name can turn one into another.
"""

from collections.abc import Mapping
from typing import NamedTuple

ON, OFF, GET_STATE, CLEAN_AREA = "HassTurnOn", "HassTurnOff", "HassGetState", "HassVacuumCleanArea"
LIGHT_SET, SET_POSITION, SET_TEMPERATURE = "HassLightSet", "HassSetPosition", "HassClimateSetTemperature"
START_TIMER, CANCEL_ALL = "HassStartTimer", "HassCancelAllTimers"
CHANGE_BY = "change_by"  # Home Assistant has no intent for it. It is learnt so that it is not taken for a value.
SECONDS_IN = {"hours": 3600, "minutes": 60, "seconds": 1}  # the slots of a timer
CUSTOM = "custom:"  # opens the label of a user's own sentence, which is sent on as it is


class Action(NamedTuple):
    """`intents` has Home Assistant's intent for each domain that it takes. `usual_type` counts where none is said."""

    intents: Mapping[str, str]
    usual_type: str | None = None


def _all(intent: str, domains: str) -> dict[str, str]:
    return dict.fromkeys(domains.split(), intent)


_SWITCHED = "switch fan input_boolean climate humidifier water_heater script valve"
_ONLY_SWITCHED = "light media_player automation remote siren"
_STARTING = _all(ON, f"{_SWITCHED} scene") | {"vacuum": "HassVacuumStart", "lawn_mower": "HassLawnMowerStartMowing"}
_DOCKING = {"vacuum": "HassVacuumReturnToBase", "lawn_mower": "HassLawnMowerDock"}
_STOPPING = _all(OFF, _SWITCHED) | _DOCKING
_LEVELS = {"light": LIGHT_SET, "fan": "HassFanSetSpeed", "media_player": "HassSetVolume", "climate": SET_TEMPERATURE}
_MEDIA = (
    "MediaPause MediaUnpause MediaNext MediaPrevious MediaPlayerMute MediaPlayerUnmute MediaSearchAndPlay SetVolume"
)
_WITH_STATE = f"{_SWITCHED} {_ONLY_SWITCHED} cover lock sensor binary_sensor person vacuum lawn_mower"

ACTIONS: dict[str, Action] = {
    ON: Action(_STARTING | _all(ON, _ONLY_SWITCHED)),
    OFF: Action(_STOPPING | _all(OFF, _ONLY_SWITCHED)),
    "start": Action(_STARTING | {"media_player": "HassMediaUnpause"}),
    "stop": Action(_STOPPING | {"media_player": "HassMediaPause", "cover": "HassStopMoving"}),
    "open": Action(_all(ON, "cover valve")),
    "close": Action(_all(OFF, "cover valve")),
    "lock": Action(_all(ON, "lock"), "lock"),
    "unlock": Action(_all(OFF, "lock")),
    "run": Action(_all(ON, "scene script")),
    "press": Action(_all(ON, "button input_button")),
    "set_level": Action(_LEVELS | _all(SET_POSITION, "cover valve"), "light"),
    CHANGE_BY: Action(_LEVELS | _all(SET_POSITION, "cover valve")),
    "set_brightness": Action(_all(LIGHT_SET, "light"), "light"),
    "set_color": Action(_all(LIGHT_SET, "light"), "light"),
    "set_color_temperature": Action(_all(LIGHT_SET, "light"), "light"),
    SET_POSITION: Action(_all(SET_POSITION, "cover valve")),
    "HassFanSetSpeed": Action(_all("HassFanSetSpeed", "fan"), "fan"),
    SET_TEMPERATURE: Action(_all(SET_TEMPERATURE, "climate"), "thermostat"),
    "HassClimateSetFanMode": Action(_all("HassClimateSetFanMode", "climate"), "thermostat"),
    "HassClimateGetTemperature": Action({"climate": "HassClimateGetTemperature", "sensor": GET_STATE}, "temperature"),
    **{f"Hass{name}": Action(_all(f"Hass{name}", "media_player"), "music") for name in _MEDIA.split()},
    "HassSetVolumeRelative": Action(_all("HassSetVolumeRelative", "media_player"), "music"),
    "HassVacuumStart": Action(_all("HassVacuumStart", "vacuum"), "vacuum"),
    "HassVacuumReturnToBase": Action(_DOCKING, "vacuum"),
    CLEAN_AREA: Action(_all(CLEAN_AREA, "vacuum"), "vacuum"),
    "HassLawnMowerStartMowing": Action(_all("HassLawnMowerStartMowing", "lawn_mower"), "mower"),
    "HassLawnMowerDock": Action(_DOCKING, "mower"),
    **{
        f"HassList{name}Item": Action(_all(f"HassList{name}Item", "todo"), "list")
        for name in ("Add", "Complete", "Remove")
    },
    "HassShoppingListAddItem": Action(_all("HassListAddItem", "todo"), "shopping list"),
    "HassShoppingListCompleteItem": Action(_all("HassListCompleteItem", "todo"), "shopping list"),
    "HassGetWeather": Action(_all("HassGetWeather", "weather"), "weather"),
    GET_STATE: Action(_all(GET_STATE, _WITH_STATE)),
}
# What "open" and "close" do to a lock that is called by its whole name, in a language that uses them for locks.
FOR_LOCKS = {"open": "unlock", "close": "lock"}

_COVERINGS = "cover.blind cover.curtain cover.shade cover.shutter"
# Each type has choices, of which the first with any entity counts. "~switch" is a switch with the type in its name.
TYPES: dict[str, tuple[str, ...]] = {
    "light": ("light", "~switch"),
    "fan": ("fan", "~switch"),
    "switch": ("switch",),
    **{name: (f"cover.{name}", "~cover ~lock", _COVERINGS) for name in ("blind", "curtain", "shade", "shutter")},
    "awning": ("cover.awning", "~cover"),
    "window": ("cover.window binary_sensor.window", "~lock"),
    "door": ("cover.door binary_sensor.door lock", "~cover"),
    "garage": ("cover.garage binary_sensor.garage_door", "~cover ~lock"),
    "gate": ("cover.gate", "~cover ~lock"),
    "lock": ("lock",),
    "valve": ("valve",),
    "water": ("valve.water ~valve",),
    "sprinkler": ("~valve ~switch",),
    "music": ("media_player",),
    "speaker": ("media_player.speaker", "~media_player", "media_player.receiver"),
    "tv": ("media_player.tv", "~media_player", "~switch"),
    "thermostat": ("climate",),
    "vacuum": ("vacuum",),
    "mower": ("lawn_mower",),
    "temperature": ("climate", "sensor.temperature"),
    "humidity": ("sensor.humidity",),
    "person": ("person",),
    "list": ("todo",),
    "shopping list": ("~todo",),
    "weather": ("weather",),
}


def domains_of(type_name: str) -> set[str]:
    return {each.lstrip("~").partition(".")[0] for choice in TYPES[type_name] for each in choice.split()}
