"""A prediction as Rasa's `POST /model/parse` gives it."""

from embrace_bert.understanding.prediction import Prediction
from embrace_core.rows import Record, Span

RANKING_LENGTH = 10
FALLBACK = "nlu_fallback"


def _entity(slot: Span) -> Record:
    name, _, role = slot["name"].partition(".")
    resolved = slot.get("resolved")
    return {
        "entity": name,
        **({"role": role} if role else {}),
        "start": slot["start"],
        "end": slot["end"],
        "value": slot["value"] if resolved is None else resolved if isinstance(resolved, dict) else str(resolved),
        "confidence": slot["score"],
        "confidence_entity": slot["score"],
        "extractor": "embrace-bert",
    }


def parse_result(prediction: Prediction) -> Record:
    """As in Rasa, a decline is the fallback intent, and several intents are joined by "+"."""
    commands = prediction["commands"]
    ranking = [{"name": each["label"], "confidence": each["score"]} for each in prediction.get("ranking", ())]
    if commands:
        name = "+".join(dict.fromkeys(command["label"] or "" for command in commands))
        intent = {"name": name, "confidence": min(command["score"] for command in commands)}
    else:
        intent = {"name": FALLBACK, "confidence": 1.0}
    slots = [slot for command in commands for slot in command["slots"]] if commands else prediction.get("slots", [])
    return {
        "text": prediction["text"],
        "intent": intent,
        "entities": [_entity(slot) for slot in {(slot["start"], slot["name"]): slot for slot in slots}.values()],
        "intent_ranking": [intent, *(each for each in ranking if each["name"] != intent["name"])][:RANKING_LENGTH],
        "commands": commands,
        "declined": prediction["declined"],
        "why": prediction["why"],
    }
