"""From a sentence, and the satellite that heard it, to intents with their answers, a question or a refusal."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from embrace_bert.home_assistant import states
from embrace_bert.home_assistant.actions import ACTIONS, GET_STATE, START_TIMER
from embrace_bert.home_assistant.asking import question_for
from embrace_bert.home_assistant.guards import Guard
from embrace_bert.home_assistant.home import Home
from embrace_bert.home_assistant.intents import Intent, in_units, intents_of
from embrace_bert.home_assistant.memory import Memory
from embrace_bert.home_assistant.request import Refusal, Request
from embrace_bert.home_assistant.responses import Response, with_response
from embrace_bert.home_assistant.targets import Finder
from embrace_bert.home_assistant.words import words_of
from embrace_bert.inference.predictor import Predictor
from embrace_bert.understanding.candidates.resolution import MOST_ALTERNATIVES
from embrace_bert.understanding.conversation.context import Context
from embrace_bert.understanding.prediction import Prediction, meaning_of, why_of
from embrace_core.languages import ENGLISH, Language
from embrace_core.rows import Command, Json, Record
from embrace_core.typed import read_typed

LONGEST_QUOTE, LONGEST_DELAY = 60, 8  # in characters, and in words
_REASONS = {
    "tie": "several",
    "unknown_value": "unknown",
    "value": "unknown",
    "ruled_out": "unfit",
    "unexplained": "words",
}
_NEVER_LATER = ("lock", "cover", "valve", "todo")


class Kept(NamedTuple):
    """What a model stores of its templates. `plain_words` may stand beside "all the lights", and narrow nothing."""

    responses: Sequence[Response] = ()
    plain_words: Sequence[str] = ()


class Spoken(NamedTuple):
    """An intent, and the template of what to say once it is handled."""

    name: str
    slots: Record
    text: str


class Answer(NamedTuple):
    """With no intents, `refusal` is what to say, or `question` if `memory` is kept for the next turn."""

    intents: Sequence[Spoken]
    refusal: str = ""
    why: Json = None
    question: str = ""
    memory: Memory | None = None


@dataclass(frozen=True)
class Agent:
    """`predict` takes one row, and knows the home's names."""

    predict: Callable[[Record], Prediction]
    language: Language
    kept: Kept

    @classmethod
    def of(cls, model: Predictor, predict: Callable[[Record], Prediction]) -> "Agent":
        kept = Kept([Response(*each) for each in model.agent["responses"]], model.agent["plain_words"])
        return cls(predict, model.language or ENGLISH, kept)

    def answer(self, text: str, context: Json, home: Home | None, memory: Memory | None = None) -> Answer:
        """`context` is that of Home Assistant's event, and `memory` that of the answer before."""
        if home is None:
            return Answer([], self._said(Refusal("away")))
        heard_by = (context.get(key) for key in ("satellite_id", "device_id")) if isinstance(context, dict) else ()
        room = next(filter(None, (home.rooms.get(key) for key in heard_by if isinstance(key, str))), None)
        prediction, memory = self._in_turn(text, room, home, memory or Memory())
        try:
            own = self._intents(prediction, room, home, memory)
            found = own or self._in_alike_areas(prediction, home) or self._delayed(text, room, home)
            if not found:
                raise _refusal(prediction)
        except Refusal as refusal:
            return self._refused(prediction, refusal, memory, room, home)
        made = [Spoken(each.name, *with_response(each, request, home, self.kept.responses)) for request, each in found]
        texts = [each.text for each in made]  # three lamps get one answer
        spoken = [each._replace(text="") if each.text in texts[:at] else each for at, each in enumerate(made)]
        return Answer(spoken, memory=memory.about(own, home))

    def _in_turn(self, text: str, room: str | None, home: Home, memory: Memory) -> tuple[Prediction, Memory]:
        """The earlier turns count only where they change what is understood."""
        alone = self._predicted(text, room)
        if memory.context:
            later = self.predict({"text": text, "context": memory.context | {"near": {"area": room} if room else {}}})
            if _meaning(later) != _meaning(alone):
                return later, memory.after(later, home, self.language)
        return alone, Memory().after(alone, home, self.language)

    def _refused(
        self, prediction: Prediction, refusal: Refusal, memory: Memory, room: str | None, home: Home
    ) -> Answer:
        answer = Answer([], self._said(refusal), why_of(prediction))
        guess: Command = {"label": prediction.get("label"), "slots": prediction.get("slots", [])}
        try:
            request = memory.request(next(iter(prediction["commands"]), guess), room, home)
        except Refusal:
            return answer
        if (waiting := question_for(prediction, refusal, request, self._guard(home))) is None:
            return answer
        return answer._replace(
            question=waiting.question["text"], memory=memory._replace(context=Context().next(waiting))
        )

    def _guard(self, home: Home) -> Guard:
        return Guard(Finder(home, self.language), self.kept.plain_words)

    def _predicted(self, text: str, room: str | None) -> Prediction:
        """A garage door and its light may share a name. In a question, the state shows which is meant."""
        near = {"area": room} if room else {}
        first = self.predict({"text": text, "context": {"near": near}})
        if first.get("label") != GET_STATE or first["commands"]:
            return first
        slots = {slot["name"]: slot for slot in first["slots"]}
        tied = (
            {str(each["resolved"]).partition(".")[0] for each in slots["name"].get("alternatives", ())}
            if "name" in slots
            else set()
        )
        state = str(slots["state"].get("resolved")) if "state" in slots else "open"
        kind = next((domain for domain in states.DOMAINS.get(state, ()) if domain in tied), None)
        return self.predict({"text": text, "context": {"near": {"kind": kind, **near}}}) if kind else first

    def _intents(
        self, prediction: Prediction, room: str | None, home: Home, memory: Memory | None = None
    ) -> list[tuple[Request, Intent]]:
        memory = memory or Memory().after(prediction, home, self.language)
        requests = (memory.request(command, room, home) for command in prediction["commands"])
        return [(each, intent) for each in requests for intent in intents_of(each, self._guard(home))]

    def _in_alike_areas(self, prediction: Prediction, home: Home) -> list[tuple[Request, Intent]]:
        """Of several bedrooms, "the bedroom fan" is in the only one that has a fan, and "all" are in each."""
        areas = [slot for slot in prediction.get("slots", ()) if slot["name"] == "area" and not slot.get("resolved")]
        tied = [str(each["resolved"]) for each in areas[0].get("alternatives", ())] if len(areas) == 1 else []
        if not 1 < len(tied) < MOST_ALTERNATIVES or prediction.get("label") not in ACTIONS:  # else there may be more
            return []
        groups = []
        for area in tied:
            there = self._predicted(prediction["text"], area)
            if len(there["commands"]) != 1:
                return []
            try:
                groups.append(self._intents(there, area, home))
            except Refusal as refusal:
                if refusal.reason != "none":
                    raise
        found, finder = [each for group in groups for each in group], Finder(home, self.language)
        is_for_all = all(finder.is_for_all(each) and each.label != GET_STATE for each, _ in found)
        return found if len(groups) == 1 or is_for_all else []

    def _delayed(self, text: str, room: str | None, home: Home) -> list[tuple[Request, Intent]]:
        """ "… in ten minutes" starts a timer. Home Assistant's own agent reads the rest then, so that opens nothing."""
        if (delay := _delay(text, self.language)) is None:
            return []
        seconds, words, rest = delay
        prediction = self._predicted(rest, room)
        found = self._intents(prediction, room, home) if len(prediction["commands"]) == 1 else []
        if not found or any(each.label not in ACTIONS or intent.domain in _NEVER_LATER for each, intent in found):
            return []
        slots = {"conversation_command": rest, **in_units(seconds, words, self.language)}
        return [(Request(text, START_TIMER, {}, room), Intent(START_TIMER, slots, None, "command"))]

    def _said(self, refusal: Refusal) -> str:
        refusals, words = words_of(self.language.code)["refusals"], re.findall(r"[\w'’]+", refusal.words)
        quoted = " ".join(words)[:LONGEST_QUOTE]
        text = (
            refusals[refusal.reason] if quoted else refusals.get(f"{refusal.reason}_at_all", refusals[refusal.reason])
        )
        return text.format(words=quoted)


def _meaning(prediction: Prediction) -> object:
    waiting = Context.written(prediction.get("context")).waiting
    return list(map(meaning_of, prediction["commands"])), prediction["declined"], waiting


def _refusal(prediction: Prediction) -> Refusal:
    why = why_of(prediction)
    if prediction["declined"] == "negated":
        return Refusal("negated")
    if why is None or why["check"] not in _REASONS:
        return Refusal("unclear")
    return Refusal(_REASONS[why["check"]], prediction["text"][why["start"] : why["end"]])


def _delay(text: str, language: Language) -> tuple[float, str, str] | None:
    """The longest delay at either end of the text: its seconds, its words, and the other words."""
    words, later = text.strip(" .!?").split(), words_of(language.code)["later"]
    for size in range(min(LONGEST_DELAY, len(words) - 1), 1, -1):
        for (opening, *delay), rest in ((words[:size], words[size:]), (words[-size:], words[:-size])):
            if opening.lower() in later:
                seconds = read_typed(" ".join(delay), "duration", language)
                if isinstance(seconds, int | float):
                    return seconds, " ".join(delay), " ".join(rest).strip(",")
    return None
