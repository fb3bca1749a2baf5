"""A model that goes by keywords, behind the real predictor, so that each rule of the decision is seen alone."""

import re
from dataclasses import replace

import numpy as np

from embrace_bert.inference.checkpoint_predictor import CheckpointPredictor
from embrace_bert.models.decoding import Unit
from embrace_bert.understanding.knowledge import IntentFacts, Knowledge
from embrace_bert.understanding.readings import Reading, Scope, Tagged
from embrace_bert.understanding.roles import Roles
from embrace_bert.understanding.slots import FreeSlot, Place, as_span
from embrace_core.catalogue import Catalogue
from embrace_core.roles import EXPLAINED, REQUEST, UNEXPLAINED
from embrace_core.senses import Sense

VALUES = {
    "device": {
        "lamp": ["lamp"],
        "fan": ["fan"],
        "mill": ["salt and pepper light"],
        "oddity": ["zyxel"],
        "left": ["left blind"],
        "right": ["right blind"],
    },
    "room": ["kitchen", "attic"],
    "wait": "duration",
}
# What the tagger marks, which is more than the lists have.
TAGGED = {
    "device": r"(lamp|fan)( zeta)?|salt and pepper light|zyxel|(left |right )?blind|(no )?gizmo",
    "room": "kitchen|attic",
    "wait": "(ten|five) minutes|a while|the 3rd of May",
    "title": r"(?<=play ).+?(?= and |$)|(?<= and )jazz",
}
# Any other word belongs to the request.
ROLES = {
    "time": "tomorrow|five minutes",
    "condition": "if it rains",
    "action": "pause",
    "thing": "(?<=in the )(shed|porch)",
    "harmless": "I can't read|the fan is noisy",
    "correction": "(?<=, )(no(?=,)|I mean)",
    "taken_back": "switch on(?=, no)",
}
SWITCH = {"slots": {"device": 1, "room": 1}, "required_slots": ["device"], "lone_slots": ["device"]}
MOODS = ["question", "past", "undoing"]
INTENTS = {
    "on": IntentFacts(**SWITCH, needs_a_slot=True, deciding_words=["on"], absent_moods=MOODS),
    "off": IntentFacts(**SWITCH, needs_a_slot=True, deciding_words=["off"], absent_moods=MOODS),
    "timer": IntentFacts({"wait": 1}, lone_slots=["wait"], needs_a_slot=True, deciding_words=["timer"]),
    "play": IntentFacts({"title": 1}, deciding_words=["play"]),
    "dim": IntentFacts({"room": 1}, sense=Sense(fixed={"domain": "light"}, from_near={"room": "room"})),
}


def tagged(text, slots, names):
    """From a tagger that is 98% sure of these slots."""
    units, tags = [], []
    for word in re.finditer(r"[\w']+|\S", text):
        slot = next((slot for slot in slots if slot.start <= word.start() < slot.end), None)
        units.append(Unit(len(units), *word.span()))
        tags.append(2 * names.index(slot.name) + 1 + (word.start() > slot.start) if slot else 0)
    count = 2 * len(names) + 1
    return Tagged(text, units, 0.98 * np.eye(count)[tags] + 0.02 / count, tuple(slots))


def roles(text):
    names, words = (*EXPLAINED, *UNEXPLAINED), [Place(*word.span()) for word in re.finditer(r"[\w']+", text)]
    marked = [(Place(*found.span()), name) for name, words in ROLES.items() for found in re.finditer(words, text)]
    tags = [names.index(next((name for place, name in marked if place.holds(word)), REQUEST)) for word in words]
    return Roles(words, 0.999 * np.eye(len(names))[tags] + 0.001 / len(names), names)


def reading(text):
    """Its intent is the first keyword. "maybe" makes it unsure, "zyxel" strange, and "…" too long."""
    labels = re.findall(rf"\b({'|'.join(INTENTS)})\b", text.lower())
    pattern = "|".join(f"(?P<{name}>{words})" for name, words in TAGGED.items())
    slots = [FreeSlot(found.lastgroup, *found.span(), found[0], 0.98) for found in re.finditer(pattern, text)]
    best = {"label": [*labels, "on"][0], "score": 0.3 if "maybe" in text else 0.99}
    guess = {"text": text, **best, "slots": list(map(as_span, slots)), "truncated": "…" in text}
    is_known = (labels or text.startswith("turn")) and not re.search("zyxel|tern", text)
    several = 0.9 if " and " in text or len(labels) > 1 else 0.0
    scope = Scope(9.0, 0.7) if is_known else Scope(-4.0, 0.1)
    return Reading(guess, (best,), (tagged(text, slots, list(TAGGED)),), scope, several, roles(text))


def with_hypotheses(first, others):
    return replace(first, tagged=(*first.tagged, *(reading(text).tagged[0] for text in others)))


class KeywordReader:
    def __init__(self):
        self.batches = []

    def __call__(self, rows, **settings):
        self.batches.append([row["text"] for row in rows])
        return [with_hypotheses(reading(row["text"]), row.get("nbest", [])[1:]) for row in rows]


def keyword_model(intents=INTENTS, values=VALUES, language="en", **knowledge):
    config = {"model_type": "embrace-bert", "id2label": dict(enumerate(INTENTS)), "slot_names": list(TAGGED)}
    return CheckpointPredictor(
        KeywordReader(), config, Knowledge(language, Catalogue.parse(values), intents, **knowledge)
    )


def understand(text, **settings):
    return keyword_model().predict(text, **settings)
