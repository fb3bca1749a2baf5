"""Refuse what is understood, but was not said clearly enough for all that it would do."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from embrace_bert.home_assistant.actions import ACTIONS, GET_STATE, OFF, ON, SET_POSITION, TYPES, domains_of
from embrace_bert.home_assistant.home import Entity
from embrace_bert.home_assistant.request import Refusal, Request
from embrace_bert.home_assistant.targets import Finder, Target
from embrace_bert.home_assistant.words import AgentWords, items, words_of
from embrace_bert.understanding.candidates.forms import letters_of
from embrace_core.rows import is_fixed

# The intents that open each of these, and the labels whose own verb says that this is meant.
OPENED_BY = {"lock": (OFF,), "cover": (ON, SET_POSITION), "valve": (ON, SET_POSITION)}
HALF = 50
_OPENING = ("open", "unlock", SET_POSITION)
_SHADING = ("awning", "blind", "curtain", "shade", "shutter")


def _words_in(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+(?:'[^\W\d_]+)?", text.lower().replace("’", "'"))


@dataclass(frozen=True)
class Guard:
    """Each public method raises a `Refusal`, or returns nothing."""

    finder: Finder
    plain_words: Collection[str]

    @property
    def _words(self) -> AgentWords:
        return words_of(self.finder.language.code)

    def rooms(self, request: Request) -> None:
        """A word for a room was most likely heard rightly: "pantry" is not the entry."""
        rooms = [each.casefold() for each in items(self._words["invented"]["areas"])]
        for words in self._misheard(request):
            if words.casefold() in rooms:
                raise Refusal("unknown", words)

    def wording(self, request: Request) -> None:
        """What no answer could mend. It is judged before a question, as later the sentence is gone."""
        self.rooms(request)
        self._mood(request)
        if request.has_its_type_apart:
            raise Refusal("unknown", request.words("name", "type"))
        if self.finder.is_for_all(request) and not request.place and request.label != GET_STATE:
            self.whole_home(request)

    def _mood(self, request: Request) -> None:
        asks = request.text.rstrip().endswith("?") and request.starts_with_its_thing  # "Garage door open?"
        if asks and request.label != GET_STATE:
            raise Refusal("unclear")
        before = request.text[: request.slots["level"]["start"]].lower().split() if request.is_here("level") else []
        if before and before[-1] in self._words["relative"]:
            raise Refusal("relative")

    def target(self, request: Request, target: Target) -> None:
        self._mood(request)
        if request.label == GET_STATE:
            return
        if request.words("every").lower() in self._words["both"] and len(target.entities) != 2:
            raise Refusal("several", request.words("every", "type"))
        if not target.is_named and not target.place:
            self.whole_home(request)
        intents = ACTIONS[request.label].intents
        if opened := [each for each in target.entities if intents[each.domain] in OPENED_BY.get(each.domain, ())]:
            self._opening(request, opened)

    def whole_home(self, request: Request) -> None:
        """Any further word in that clause may narrow it, as in "all the lights outside"."""
        if request.earlier and not any(map(request.is_here, ("every", "reach", "type"))):
            return  # judged in the turn that said it
        said = sorted((slot["start"], slot["end"]) for slot in request.slots.values() if not is_fixed(slot))
        text = request.text
        for start, end in said:
            text = text[:start] + " " * (end - start) + text[end:]
        words = self.finder.language.words
        joins = "|".join(map(re.escape, words["conjunctions"]))
        clause = re.split(rf"[,.;!?]|\b(?:{joins})\b", text[said[0][0] if said else 0 :])[0]
        plain = {*self.plain_words, *_words_in(" ".join(words["courtesies"]))}
        if others := [word for word in _words_in(clause) if word not in plain]:
            raise Refusal("words", " ".join(others))

    def spelt(self, request: Request) -> None:
        if misheard := self._misheard(request):
            raise Refusal("unknown", misheard[0])

    def _opening(self, request: Request, opened: Sequence[Entity]) -> None:
        if not all(self._is_named_as_one(request, each) for each in opened):
            raise Refusal("unclear")
        ways_in = [each for each in opened if each.device_class not in _SHADING]
        if "level" in request.slots and not set(_words_in(request.all_text)).isdisjoint(self._words["closing"]):
            is_as_in_the_templates = not ways_in and request.words("level").isdecimal()  # there it is a position
            if request.value("level") != HALF and not is_as_in_the_templates:
                raise Refusal("words", request.words("level"))
        if not ways_in:
            return
        self.spelt(request)
        if (words := request.words("type")) and not self.finder.shows([words], request.value("type"), by_clues=False):
            raise Refusal("unknown", words)
        is_for_each = request.words("every").lower() in self._words["every"]
        if [each for each in ways_in if each.device_class != "window"][1:] and not is_for_each:
            raise Refusal("several", words, ways_in)
        is_just_a_door = request.value("type") == "door" and "name" not in request.slots and not request.place
        if is_just_a_door and any(self._may_be_no_door(each) for each in ways_in):
            raise Refusal("several", words)

    def _may_be_no_door(self, entity: Entity) -> bool:
        """A lock called "Gun safe" is "the door" only where there is no other."""
        locks = [each for each in self.finder.home.entities.values() if each.domain == "lock"]
        is_a_door = any(self.finder.shows(entity.names, name) for name in ("door", "lock", "gate"))
        return entity in locks and len(locks) > 1 and not is_a_door

    def _is_named_as_one(self, request: Request, entity: Entity) -> bool:
        """By the verb, by its type or by its whole name: "turn on the garden" opens no "garden valve"."""
        words = request.words("name", "type")
        if request.label in _OPENING or "type" in request.slots or self.finder.is_called(entity, words):
            return True
        types = (name for name in TYPES if entity.domain in domains_of(name))
        return any(self.finder.shows([words], name, by_clues=False) for name in types)

    def _misheard(self, request: Request) -> list[str]:
        """The words that only sound like the name that they were taken for."""
        found, home, language = [], self.finder.home, self.finder.language
        for slot in ("name", "area", "room", "floor"):
            if (words := request.words(slot)) and request.value(slot):
                said = [letters_of(word, language) for word in words.split()]
                names = [letters_of(each, language) for each in home.names_of(slot, request.value(slot))]
                if not any(all(word in name for word in said) or name in "".join(said) for name in names):
                    found.append(words)
        return found
