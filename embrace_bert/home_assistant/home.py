"""A copy of one home: the entities that Assist may use, and where they and the satellites are."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from embrace_core.catalogue import Catalogue
from embrace_core.rows import Json, Record
from embrace_core.slot_values import KIND, Entry, Listed
from embrace_core.written_values import LONGEST_NAME


class Entity(NamedTuple):
    id: str
    names: tuple[str, ...]
    device_class: str | None = None
    area: str | None = None
    features: int = 0

    @classmethod
    def of(cls, state: Record, aliases: Iterable[Json] = (), area: str | None = None) -> "Entity":
        key, attributes = state["entity_id"], state["attributes"]
        name = attributes.get("friendly_name") or key.partition(".")[2].replace("_", " ")
        features = attributes.get("supported_features") or 0
        return cls(key, _names(name, aliases), attributes.get("device_class"), area, features)

    @property
    def domain(self) -> str:
        return self.id.partition(".")[0]


class Place(NamedTuple):
    """An area or a floor."""

    names: tuple[str, ...]
    floor: str | None = None


def _names(name: Json, aliases: Iterable[Json]) -> tuple[str, ...]:
    """An alias of None stands for the name."""
    return tuple(dict.fromkeys(" ".join(str(each).split()) for each in (name, *aliases) if each is not None))


def _called(entity: Entity) -> tuple[str, ...]:
    """A "Back door lock" is the back door too, or "is the back door locked?" would be heard as a name alone."""
    doors = (name[: -len(" lock")] for name in entity.names if name.lower().endswith(" door lock"))
    return (*entity.names, *(doors if entity.domain == "lock" else ()))


def _listed(entries: Iterable[tuple[str, Sequence[str], Mapping[str, str | None]]]) -> Listed:
    made = []
    for key, names, attributes in entries:
        if sayable := tuple(name for name in names if len(name) <= LONGEST_NAME and any(map(str.isalnum, name))):
            made.append(Entry(key, sayable, tuple((name, value) for name, value in attributes.items() if value)))
    return Listed(tuple(made))


@dataclass(frozen=True)
class Home:
    """`rooms` has the area of each device and entity, exposed or not. `states` changes while the rest stays."""

    entities: Mapping[str, Entity]
    areas: Mapping[str, Place]
    floors: Mapping[str, Place]
    rooms: Mapping[str, str | None] = field(default_factory=dict)
    states: dict[str, str] = field(default_factory=dict, compare=False)

    @classmethod
    def of(cls, found: Mapping[str, Json]) -> "Home":
        """From the WebSocket API's answers, by the names that `connection.py` gives them."""
        own = {device["id"]: device["area_id"] for device in found["devices"]}
        rooms = {each["id"]: each["area_id"] or own.get(each.get("parent_device_id")) for each in found["devices"]}
        registered = {key: entry for key, entry in found["entries"].items() if entry}
        rooms |= {key: entry["area_id"] or rooms.get(entry["device_id"]) for key, entry in registered.items()}
        entities, states = {}, {}
        for state in sorted(found["states"], key=lambda state: state["entity_id"]):
            if (key := state["entity_id"]) in found["exposed"]:
                entities[key] = Entity.of(state, registered.get(key, {}).get("aliases") or (), rooms.get(key))
                states[key] = state["state"]
        return cls(
            entities,
            {
                each["area_id"]: Place(_names(each["name"], each["aliases"]), each["floor_id"])
                for each in found["areas"]
            },
            {each["floor_id"]: Place(_names(each["name"], each["aliases"])) for each in found["floors"]},
            rooms,
            states,
        )

    def catalogue(self) -> Catalogue:
        """An area is its own attribute, so that "the bedroom" is the speaker's, where there are several."""
        things = ((key, _called(each), {KIND: each.domain, "area": each.area}) for key, each in self.entities.items())
        areas = ((key, each.names, {"area": key, "floor": each.floor}) for key, each in self.areas.items())
        floors = ((key, each.names, dict[str, str]()) for key, each in self.floors.items())
        return Catalogue({"name": _listed(things), "area": _listed(areas), "floor": _listed(floors)})

    def is_in(self, entity: Entity, place: Mapping[str, Json]) -> bool:
        """`place` may have an "area" and a "floor"."""
        area = self.areas.get(entity.area or "")
        own = {"area": entity.area, "floor": area.floor if area else None}
        return all(own[key] == value for key, value in place.items())

    def name_of(self, slot: str, key: str) -> str:
        return self.names_of(slot, key)[0]

    def names_of(self, slot: str, key: str) -> Sequence[str]:
        tables: dict[str, Mapping[str, Entity | Place]] = {
            "name": self.entities,
            "area": self.areas,
            "room": self.areas,
            "floor": self.floors,
        }
        found = tables[slot].get(key)
        return found.names if found else [key]
