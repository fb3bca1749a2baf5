"""A prediction as Rasa's `POST /model/parse` gives it."""

import re
from collections import defaultdict
from itertools import islice

from embrace_bert.understanding.prediction import Prediction
from embrace_core.rows import Record, Span

RANKING_LENGTH, MOST_TOKENS = 10, 1000
FALLBACK = "nlu_fallback"
VERSION = {"version": "3.6.0", "minimum_compatible_version": "3.0.0"}  # of the protocol, which clients may check
NO_RESPONSE = {
    "all_retrieval_intents": [],
    "default": {
        "response": {"responses": None, "confidence": 0.0, "intent_response_key": None, "utter_action": "utter_None"},
        "ranking": [],
    },
}


def status(name: str) -> Record:
    return {"model_file": name, "model_id": name, "num_active_training_jobs": 0}


def _entity(slot: Span, group: int | None) -> Record:
    name, _, role = slot["name"].partition(".")
    resolved = slot.get("resolved")
    return {
        "entity": name,
        **({"role": role} if role else {}),
        **({"group": str(group)} if group else {}),
        "start": slot["start"],
        "end": slot["end"],
        "value": slot["value"] if resolved is None else resolved if isinstance(resolved, dict) else str(resolved),
        "confidence": slot["score"],
        "confidence_entity": slot["score"],
        "extractor": "embrace-bert",
    }


def parse_result(prediction: Prediction) -> Record:
    """As in Rasa, a decline is the fallback intent, and several intents are joined by "+".

    The entities of each of several commands are one group. One that they share is in none.
    """
    commands = prediction["commands"]
    ranking = [{"name": each["label"], "confidence": each["score"]} for each in prediction.get("ranking", ())]
    if commands:
        name = "+".join(dict.fromkeys(command["label"] or "" for command in commands))
        intent = {"name": name, "confidence": min(command["score"] for command in commands)}
    else:
        intent = {"name": FALLBACK, "confidence": 1.0}
    slots = [slot for command in commands for slot in command["slots"]] if commands else prediction.get("slots", [])
    groups = defaultdict(list)
    for number, command in enumerate(commands if commands[1:] else (), 1):
        for slot in command["slots"]:
            groups[slot["start"], slot["name"]].append(number)
    distinct = {(slot["start"], slot["name"]): slot for slot in slots}
    return {
        "text": prediction["text"],
        "intent": intent,
        "entities": [
            _entity(slot, groups[key][0] if len(groups[key]) == 1 else None) for key, slot in distinct.items()
        ],
        "text_tokens": [list(word.span()) for word in islice(re.finditer(r"[\w'’]+", prediction["text"]), MOST_TOKENS)],
        "response_selector": NO_RESPONSE,
        "intent_ranking": [intent, *(each for each in ranking if each["name"] != intent["name"])][:RANKING_LENGTH],
        "commands": commands,
        "declined": prediction["declined"],
        "why": prediction["why"],
    }
