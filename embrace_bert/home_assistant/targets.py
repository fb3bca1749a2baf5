"""Which entities a request is about: by a name, or by their type and a place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from embrace_bert.home_assistant import states
from embrace_bert.home_assistant.actions import ACTIONS, GET_STATE, TYPES, domains_of
from embrace_bert.home_assistant.home import Entity, Home
from embrace_bert.home_assistant.request import Refusal, Request
from embrace_bert.home_assistant.words import words_of
from embrace_bert.understanding.candidates.forms import letters_of
from embrace_core.languages import Language
from embrace_core.rows import Json

ABOUT_ONE = ("one", "one_yesno", "where")  # the responses to questions that are not about all of a type
_WHILE_PLAYING = ("HassMediaPause", "HassMediaNext", "HassMediaPrevious")


class Target(NamedTuple):
    """`place` is where they are, if that was said or is the speaker's. With `is_named`, they are one."""

    entities: Sequence[Entity]
    place: Mapping[str, Json]
    is_named: bool = False


@dataclass(frozen=True)
class Finder:
    home: Home
    language: Language

    def __call__(self, request: Request) -> Target:
        return self._named(request) if "name" in request.slots else self._by_type(request)

    def is_called(self, entity: Entity, words: str) -> bool:
        return letters_of(words, self.language) in (letters_of(name, self.language) for name in entity.names)

    def _named(self, request: Request) -> Target:
        entity, words = self.home.entities.get(request.value("name")), request.words("name", "type")
        if entity is None or not self.home.is_in(entity, request.place):
            raise Refusal("unknown", request.words("name", "type", "area", "floor"))
        if entity.domain not in ACTIONS[request.label].intents:
            raise Refusal("unfit", words)
        if (type_name := request.value("type")) and entity.domain != "media_player":
            is_of_that_type = entity.domain in domains_of(type_name) or self.shows(entity.names, type_name)
            if request.has_its_type_apart or not is_of_that_type:
                raise Refusal("unknown", words)
        if not self._can(request, entity):
            raise Refusal("silent")
        return Target([entity], request.place, is_named=True)

    def _by_type(self, request: Request) -> Target:
        type_name = request.value("type") or ACTIONS[request.label].usual_type or self._garage(request)
        if type_name is None:
            raise Refusal("unclear")
        domains, words = self._domains(request), request.words("type", "area", "floor")
        taken = [each for each in self.home.entities.values() if each.domain in domains]
        able = [each for each in taken if self._can(request, each)]
        if domains.isdisjoint(domains_of(type_name)):
            raise Refusal("unfit", words)
        if not able and taken:
            raise Refusal("silent")
        is_one = "type" in request.slots and not self.is_for_all(request)
        called = [each for each in able if is_one and self.is_called(each, words)]
        if len(called) == 1 and request.place:  # the "kitchen light" is one of the kitchen's lights
            return Target(called, {}, is_named=True)
        if request.place or self.is_for_all(request):
            return self._within(request.place, able, type_name, words)
        return self._unplaced(request, able, type_name, called)

    def _garage(self, request: Request) -> str | None:
        """To open the garage is to open its door."""
        is_the_garage = self.shows([request.words("area")], "garage area")
        return "garage" if is_the_garage and request.label in ("open", "close") else None

    def _unplaced(self, request: Request, able: Sequence[Entity], type_name: str, called: Sequence[Entity]) -> Target:
        """In the speaker's room, or else the only one."""
        words, here = request.words("type"), {"area": request.room}
        if request.room and (near := self._of_type([each for each in able if each.area == request.room], type_name)):
            return Target(near, here)
        if request.value("reach") == "here":
            words = request.words("type", "reach")
            raise Refusal("none", words) if request.room else Refusal("room", words, lacking="area")
        found = self._within({}, able, type_name, words).entities if len(called) != 1 else called
        wanted = "paused" if ACTIONS[request.label].intents[found[0].domain] == "HassMediaUnpause" else "playing"
        for choice in (found, [each for each in found if self.home.states.get(each.id) == wanted]):
            if len(choice) == 1 or (choice and type_name == "weather"):
                return Target(choice[:1], {}, is_named=True)
        raise Refusal("several" if request.room else "room", words, found)

    def _within(self, place: Mapping[str, Json], able: Sequence[Entity], type_name: str, words: str) -> Target:
        if found := self._of_type([each for each in able if self.home.is_in(each, place)], type_name):
            return Target(found, place)
        raise Refusal("none", words)

    def _of_type(self, entities: Sequence[Entity], type_name: str) -> list[Entity]:
        def fits(entity: Entity, choice: list[str]) -> bool:
            if f"~{entity.domain}" in choice:
                return self.shows(entity.names, type_name, by_clues=entity.domain != "switch")  # "Garden heater"
            return entity.domain in choice or f"{entity.domain}.{entity.device_class}" in choice

        found = ([each for each in entities if fits(each, choice.split())] for choice in TYPES[type_name])
        return next(filter(None, found), [])

    def shows(self, names: Sequence[str], type_name: str, by_clues: bool = True) -> bool:
        """A word may end a longer one, as in "Deckenlampe"."""
        words = words_of(self.language.code)
        signs = [*words["types"].get(type_name, ()), *(words["clues"].get(type_name, ()) if by_clues else ())]
        return any(f"{sign} ".lower() in f"{name} ".lower() for name in names for sign in signs)

    def _domains(self, request: Request) -> set[str]:
        """A door is asked about by its lock, or by what opens it, as the state says."""
        domains, state = set(ACTIONS[request.label].intents), request.value("state")
        if state in ("locked", "unlocked"):
            return domains.intersection(states.DOMAINS[state])
        return domains - {"lock"} if state and request.value("type") != "lock" else domains

    def _can(self, request: Request, entity: Entity) -> bool:
        needs_playing = ACTIONS[request.label].intents[entity.domain] in _WHILE_PLAYING
        return not needs_playing or self.home.states.get(entity.id) == "playing"

    def is_for_all(self, request: Request) -> bool:
        """A word that only sounds like "all" does not count."""
        words = words_of(self.language.code)
        if request.value("reach") == "here":
            return False
        said = {request.words(slot).lower() for slot in ("every", "reach")}
        is_said = not said.isdisjoint(map(str.lower, (*words["every"], *words["reach"]["everywhere"])))
        return is_said or (request.label == GET_STATE and request.value("response") not in ABOUT_ONE)
