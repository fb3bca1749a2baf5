"""A model under test, of any kind."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from dataset_scripts.sources import Data, Source
from embrace_bert.evaluation.callables import CallablePredictor
from embrace_bert.evaluation.linear import LinearBaseline
from embrace_bert.inference.importing import import_callable
from embrace_bert.inference.loading import load
from embrace_bert.inference.predictor import Predictor
from embrace_bert.progress import progress
from embrace_bert.understanding.prediction import Prediction
from perturbation_aug.errors import UserError
from perturbation_aug.noise.mixes import mix_for, noises_in
from perturbation_aug.rows import Json, Row

Model = str | Path | Predictor | Callable[[str], Json]


class Candidate:
    """A model with a name, which is asked about each input only once."""

    def __init__(self, model: Model, train: Data | None = None) -> None:
        self.predictor: Predictor
        if isinstance(model, str | Path):
            self.name = Path(model).resolve().name if os.path.exists(model) else str(model)
            if model == "linear" and (train is not None or not os.path.exists(model)):
                if train is None:
                    raise UserError("the linear baseline is fitted on the spot.\n  Give its rows with --train DATA.")
                self.predictor = LinearBaseline(list(Source.of(train)))
            elif not os.path.exists(model) and re.fullmatch(r".+:\w+", self.name):
                self.predictor = CallablePredictor(import_callable(self.name), self.name)
            else:
                self.predictor = load(model)
        else:
            self.name = getattr(model, "__name__", "the model")
            self.predictor = model if isinstance(model, Predictor) else CallablePredictor(model, self.name)
        self._answers: dict[tuple[str, ...], Prediction] = {}

    def __call__(self, rows: Sequence[Row]) -> list[Prediction]:
        keys = [(row["text"], *row.get("nbest", ())) for row in rows]
        new = [key for key in dict.fromkeys(keys) if key not in self._answers]
        inputs: Iterable[Row] = ({"text": text, "nbest": nbest} for text, *nbest in new)
        self._answers.update(zip(new, progress("Predicting", self.predictor.stream(inputs), len(new)), strict=True))
        return [self._answers[key] for key in keys]

    def trained_on(self, preset: str | None, has_slots: bool) -> bool:
        noise = self.predictor.trained_with
        if noise is None or preset is None:
            return False
        mixes = self.predictor.mixes or [mix_for(noise, has_slots)]  # checkpoint 1 does not record them
        return any(noises_in(mix, noise).intersection(preset.split("+")) for mix in mixes)
