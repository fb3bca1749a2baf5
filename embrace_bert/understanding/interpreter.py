"""From what the model heard to commands."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from embrace_bert.understanding.hypotheses import best_reading
from embrace_bert.understanding.knowledge import Knowledge
from embrace_bert.understanding.prediction import Prediction
from embrace_bert.understanding.reading import Reader
from embrace_bert.understanding.resolver import Resolver
from embrace_bert.understanding.stretches import Tagged


class Heard(NamedTuple):
    """The model's own answer for a row. `tagged` has the row's text first, and then its other hypotheses."""

    prediction: Prediction
    tagged: list[Tagged]


@dataclass(frozen=True)
class Interpreter:
    """With no `today`, dates count from the day of each call."""

    knowledge: Knowledge
    resolver: Resolver
    slot_names: Sequence[str]
    marked_words: Sequence[str]
    today: date | None = None

    def __call__(self, heard: Heard) -> Prediction:
        prediction = heard.prediction.copy()
        if heard.tagged and any(map(self.resolver.of, self.slot_names)):
            facts = self.knowledge.intents.get(prediction.get("label") or "")
            reader = Reader(self.slot_names, self.marked_words, self.resolver, self.today or date.today())
            readings = [reader.read(tagged, facts.slots if facts else None) for tagged in heard.tagged]
            texts = [tagged.text for tagged in heard.tagged]
            prediction["slots"] = best_reading(texts, readings, self.resolver.language).slots
        slots = [slot.copy() for slot in prediction.get("slots", ())]
        prediction["commands"] = [{"label": prediction.get("label"), "score": prediction["score"], "slots": slots}]
        prediction["declined"] = None
        return prediction
