"""Conversations over Wyoming, with a plain model and with the Home Assistant agent, behind keywords."""

import asyncio
from dataclasses import replace

import keywords
import pytest
from keywords import keyword_model
from test_home_assistant import HOME
from wyoming.asr import Transcript

from embrace_bert.home_assistant.agent import Agent, Kept
from embrace_bert.server import limits
from embrace_bert.server.service import Service
from embrace_bert.server.wyoming_events import WyomingServer
from embrace_bert.understanding.knowledge import IntentFacts
from embrace_core.languages import ENGLISH


def wyoming():
    server = WyomingServer(Service(keyword_model()), "keywords", None)

    def say(text, key):
        (event,) = asyncio.run(server._answers(Transcript(text, context={"conversation_id": key}).event()))
        return event

    return say


def test_each_conversation_has_its_own_question():
    say = wyoming()
    asked = say("turn on the blind", "a")
    assert (asked.type, asked.data["text"]) == ("handled", "left blind or right blind?")
    assert asked.data["continue_conversation"] and asked.data["context"] == {"conversation_id": "a"}
    assert say("the left one", "b").type == "not-recognized"
    assert say("the left one", "a").data["entities"] == [{"name": "device", "value": "left"}]
    assert say("turn it off", "a").data["name"] == "off"


@pytest.mark.parametrize("key", [None, 7, "", "x" * 201])
def test_with_no_id_nothing_is_asked(key):
    assert wyoming()("turn on the blind", key).type == "not-recognized"


@pytest.mark.parametrize(
    ("limit", "value"), [("MOST_CONVERSATIONS", 1), ("SECONDS_BETWEEN_TURNS", 0), ("LARGEST_CONVERSATION", 20)]
)
def test_what_is_past_a_limit_is_forgotten(limit, value, monkeypatch):
    monkeypatch.setattr(limits, limit, value)
    say = wyoming()
    for key in "ab":
        say("turn on the blind", key)
    assert say("the left one", "a").type == "not-recognized"


@pytest.fixture
def talk(monkeypatch):
    """Gives the last answer's question, or else its intents."""
    things = IntentFacts(dict.fromkeys(("name", "type", "area", "every"), 1), lone_slots=["name"], needs_a_slot=True)
    verbs = {"on": "HassTurnOn", "off": "HassTurnOff", "lock": "lock", "unlock": "unlock"}
    tagged = {"name": "fr[ou]nt door|lantern", "type": "lights?|door", "area": "kitchen|entry", "every": "all"}
    intents = {verb: replace(things, deciding_words=[verb]) for verb in verbs}
    monkeypatch.setattr(keywords, "TAGGED", tagged)
    monkeypatch.setattr(keywords, "INTENTS", intents)
    values = {"type": {"light": ["light", "lights"], "door": ["door"]}, "every": {"every": ["all"]}}
    model = keyword_model(intents, values).adjusted(HOME.catalogue())

    def predict(row):
        found = model.predict(row)
        return found | {"commands": [each | {"label": verbs[each["label"]]} for each in found["commands"]]}

    def last(*texts, room=None):
        memory = None
        for text in texts:
            answer = Agent(predict, ENGLISH, Kept((), ["on", "off"])).answer(text, {"device_id": room}, HOME, memory)
            memory = answer.memory
        return answer.question or [(each.name, each.slots) for each in answer.intents]

    return last


def test_the_agent_asks_which_of_the_homes_things(talk):
    assert talk("turn on the light") == "Kitchen light, Spots or Lantern?"
    assert talk("turn on the light", "the entry one") == [("HassTurnOn", {"name": "light.entry"})]
    assert talk("unlock the door", room="entry") == "Front door or Inner door?"
    assert talk("unlock the door", "the second one", room="entry") == [("HassTurnOff", {"name": "lock.inner"})]


def test_it_is_what_was_switched(talk):
    assert talk("turn on the kitchen light", "turn it off") == [("HassTurnOff", {"name": "light.kitchen"})]
    assert talk("turn on all lights", "turn them off", room="entry") == [("HassTurnOff", {"domain": "light"})]


def test_the_guards_hold_over_several_turns(talk):
    assert talk("lock the front door", "unlock it") == [("HassTurnOff", {"name": "lock.front"})]
    assert talk("lock the frunt door") and talk("lock the frunt door", "unlock it") == []
    assert talk("unlock the door", "the font one", room="entry") == []
    assert talk("door unlock?", room="entry") == []
    assert talk("turn on all lights outside", "turn them off") == "Which one?"
