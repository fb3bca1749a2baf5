"""Json function from a text to an answer, behind our interface."""

from collections.abc import Callable, Mapping, Sequence
from typing import cast

from dataset_scripts.rows import ReadOptions, to_row
from embrace_bert.inference.predictor import Predictor
from embrace_bert.understanding.prediction import Prediction
from perturbation_aug.errors import UserError
from perturbation_aug.rows import Json, Row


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
        label, score = label.get("name"), label.get("confidence")
    if not {"label", "intent", "slots", "entities"} & set(reply):
        raise UserError('it must give a label, or a dict with "label", "slots" or both.')
    prediction = cast(
        Prediction,
        to_row({"text": text, "label": label, "slots": reply.get("slots", reply.get("entities"))}, ReadOptions()),
    )
    if "label" in reply or "intent" in reply:
        prediction.setdefault("label", None)
    return prediction if score is None else prediction | {"score": float(score)}
