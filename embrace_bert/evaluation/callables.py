"""Any function from a text to an answer, behind our interface."""

from collections.abc import Callable, Mapping, Sequence
from typing import cast

from dataset_scripts.rows import ReadOptions, to_row
from embrace_bert.inference.predictor import Predictor
from embrace_bert.understanding.prediction import Prediction
from embrace_core.errors import UserError
from embrace_core.rows import Json, Row

RASA_DECLINES = "nlu_fallback"


class CallablePredictor(Predictor):
    """The function gets a text, and gives a label, a row, Rasa's reply or a stock pipeline's."""

    def __init__(self, function: Callable[[str], Json], name: str) -> None:
        self._function, self._name = function, name

    def answer(self, rows: Sequence[Row]) -> list[Prediction]:
        return [self._ask(row["text"]) for row in rows]

    def _ask(self, text: str) -> Prediction:
        try:
            return _as_prediction(text, self._function(text))
        except Exception as error:  # whatever the user's function raises
            reason = error if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
            raise UserError(f'{self._name} failed on the text "{text[:80]}": {reason}') from error


def _retrieval_intent(reply: Mapping[str, Json], intent: str | None) -> str | None:
    """Rasa gives "faq" as the intent, and the full "faq/hours" only with its response selectors."""
    for selector in (reply.get("response_selector") or {}).values():
        if isinstance(selector, Mapping):
            name = (selector.get("response") or {}).get("intent_response_key") or selector.get("full_retrieval_intent")
            if isinstance(name, str) and name.startswith(f"{intent}/"):
                return name
    return intent


def _apart(entities: Json) -> Json:
    """Two of Rasa's extractors may find the same words. The more confident one counts, and else the first."""
    if not isinstance(entities, list) or not all(isinstance(each, Mapping) and "start" in each for each in entities):
        return entities
    kept: list[Json] = []
    for entity in sorted(entities, key=lambda each: -(each.get("confidence_entity") or each.get("confidence") or 0)):
        if all(entity["end"] <= other["start"] or other["end"] <= entity["start"] for other in kept):
            kept.append(entity)
    return kept


def _as_prediction(text: str, reply: Json) -> Prediction:
    if isinstance(reply, list):
        is_label = reply and isinstance(reply[0], Mapping) and "start" not in reply[0]
        reply = (
            max(reply, key=lambda entry: entry.get("score", 0))
            if is_label
            else {"slots": [{"name": slot.get("entity_group"), **slot} for slot in reply]}
        )
    if not isinstance(reply, Mapping):
        reply = {"label": reply.item() if hasattr(reply, "item") else reply}
    label: Json = reply.get("label", reply.get("intent"))
    score: Json = reply.get("score")
    if isinstance(label, Mapping):
        label, score = _retrieval_intent(reply, label.get("name")), label.get("confidence")
    if not {"label", "intent", "slots", "entities", "commands"} & set(reply):
        raise UserError('it must give a label, or a dict with "label", "slots" or "commands".')
    record = {"text": text, "label": label, "slots": reply.get("slots", _apart(reply.get("entities")))}
    if commands := reply.get("commands", [] if label == RASA_DECLINES else None):
        record["commands"] = commands
    prediction = cast(Prediction, to_row(record, ReadOptions()))
    if commands == []:
        prediction["commands"], prediction["declined"] = [], reply.get("declined")
    if "label" in reply or "intent" in reply:
        prediction.setdefault("label", None)
    return prediction if score is None else prediction | {"score": float(score)}
