"""What the agent keeps between two turns. Its guards judge words, so it keeps those beside the model's context."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from embrace_bert.home_assistant.actions import ACTIONS, GET_STATE
from embrace_bert.home_assistant.home import Home
from embrace_bert.home_assistant.intents import Intent
from embrace_bert.home_assistant.request import Request, whole_words
from embrace_bert.understanding.conversation.choices import place_in
from embrace_bert.understanding.conversation.context import Context, Waiting
from embrace_bert.understanding.prediction import Prediction, as_text
from embrace_core.languages import Language
from embrace_core.rows import Command, Record, Span, is_fixed

_THINGS = ("name", "area", "room", "floor")


def _key(slot: Span) -> str:
    return f"{slot['name']}={as_text(slot.get('resolved', slot['value']) or '')}"


class Memory(NamedTuple):
    """`texts` are the turns since the last that stood alone, and `words` how each of their values was said."""

    context: Record = {}
    texts: Sequence[str] = ()
    words: Mapping[str, str] = {}

    @property
    def waiting(self) -> Waiting | None:
        return Context.written(self.context).waiting

    def after(self, prediction: Prediction, home: Home, language: Language) -> "Memory":
        """With that turn's words, and its context."""
        text, commands = prediction["text"], prediction["commands"]
        slots = [slot for each in commands for slot in each["slots"]] if commands else prediction.get("slots", [])
        doubted = Context.written(prediction.get("context")).waiting
        said = {
            _key(slot): self._as_chosen(slot, home, language) or whole_words(text, slot)
            for slot in slots
            if not is_fixed(slot) and not (doubted and doubted.doubted == slot["name"])  # a yes is to the right name
        }
        return Memory(prediction.get("context") or {}, (*self.texts, text), {**self.words, **said})

    def about(self, found: Sequence[tuple[Request, Intent]], home: Home) -> "Memory | None":
        """Where "the kitchen light" or "the music" came to one entity, "it" is that one.

        None after "Which lights are on?", as only Home Assistant knows what "them" would be; and after a timer, as
        "make it five minutes" would start another.
        """
        context, drafts = Context.written(self.context), []
        last = context.last
        requests = list({id(request): request for request, _ in found}.values())
        if not requests or len(requests) != len(last) or any(each.label not in ACTIONS for each in requests):
            return None
        for draft, request in zip(last, requests, strict=True):
            first, *others = (intent.slots.get("name") for each, intent in found if each is request)
            if first in home.entities and not others:
                kept = draft.without("name", "area", "floor", "every", "reach")
                draft = kept._replace(slots=(("name", first), *kept.slots))
            elif request.label == GET_STATE and not request.place:
                return None
            drafts.append(draft)
        return self._replace(context=Context().next(last=tuple(drafts), earlier=context.earlier))

    def request(self, command: Command, room: str | None, home: Home) -> Request:
        """Of the latest turn. A slot that was said elsewhere gets those words, or else its thing's name."""

        def worded(slot: Span) -> Span:
            is_a_thing = slot["name"] in _THINGS and len(self.texts) > 1
            name = home.name_of(slot["name"], str(slot.get("resolved"))) if is_a_thing else ""
            words = self.words.get(_key(slot), name)
            is_chosen = is_a_thing and words == name != slot["value"]
            return slot | {"start": slot["end"], "value": words} if is_fixed(slot) or is_chosen else slot

        slots = list(map(worded, command["slots"]))
        return Request.of(self.texts[-1], command | {"slots": slots}, room, " ".join(self.texts[:-1]))

    def _as_chosen(self, slot: Span, home: Home, language: Language) -> str | None:
        """To pick one of the options by its room or its place in the list is to say its name."""
        entity, words = home.entities.get(str(slot.get("resolved"))), slot["value"].casefold()
        if entity is None or self.waiting is None or entity.id not in self.waiting.among:
            return None
        rooms = [each.casefold() for each in home.names_of("area", entity.area or "")]
        return entity.names[0] if place_in(words, language) or words in rooms else None
