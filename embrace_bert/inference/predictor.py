"""Text in, predictions out, for checkpoints and exports alike. This file imports neither torch nor transformers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple, cast, overload

import numpy as np
from tokenizers import Tokenizer

from dataset_scripts.rows import ReadOptions, checked
from embrace_bert.checkpoint.config import StoredConfig
from embrace_bert.models.decoding import decode, model_texts
from embrace_bert.understanding.prediction import Prediction
from perturbation_aug.errors import UserError
from perturbation_aug.rows import Json, Row


class Outputs(NamedTuple):
    """For one input: `logits` [labels] and `slot_logits` [tokens, tags], if the model has them."""

    logits: np.ndarray | None = None
    slot_logits: np.ndarray | None = None

    @classmethod
    def of(cls, batch: Mapping[str, np.ndarray], row: int, tokens: int) -> "Outputs":
        """One row of a batch, without its padding."""
        return cls(**{name: part[row, :tokens] if name == "slot_logits" else part[row] for name, part in batch.items()})


Backend = Callable[[Sequence[Sequence[int]]], list[Outputs]]

CHUNK = 512


class Predictor(ABC):
    """`labels` and `slot_names` are what the model can answer, or None where that is not known."""

    labels: Sequence[str] | None = None
    slot_names: Sequence[str] | None = None
    trained_with: str | None = None
    mixes: Sequence[str] | None = None

    @abstractmethod
    def answer(self, rows: Sequence[Row]) -> list[Prediction]:
        """Predict for rows that are already checked."""

    @overload
    def predict(self, inputs: str | Mapping[str, Json], *, min_score: float = 0) -> Prediction: ...
    @overload
    def predict(self, inputs: Iterable[Json], *, min_score: float = 0) -> list[Prediction]: ...
    def predict(self, inputs: Json, *, min_score: float = 0) -> Prediction | list[Prediction]:
        """Predict for one text or row, or for many. Below `min_score` the label is None. Safe from several threads."""
        if isinstance(inputs, str | Mapping):
            return self.predict([inputs], min_score=min_score)[0]
        rows = checked(((f"input {number}", item) for number, item in enumerate(inputs, 1)), ReadOptions())
        return list(self.stream(rows, min_score))

    def stream(self, rows: Iterable[Row], min_score: float = 0) -> Iterator[Prediction]:
        """Predict for checked rows in flat memory. Their own columns pass through, but not their annotation."""
        if not 0 <= min_score <= 1:
            raise UserError(f"the minimum score is a probability between 0 and 1, not {min_score}.")
        remaining = iter(rows)
        while chunk := list(islice(remaining, CHUNK)):
            for row, prediction in zip(chunk, self.answer(chunk), strict=True):
                if prediction.get("score", 1) < min_score and "label" in prediction:
                    prediction["label"] = None
                own = {name: value for name, value in row.items() if name not in ("label", "slots", *prediction)}
                yield cast(Prediction, {**prediction, **own})


class CheckpointPredictor(Predictor):
    def __init__(self, tokenizer_json: str, config: StoredConfig, backend: Backend) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(config["max_tokens"])
        self._config, self._backend = config, backend
        self.labels = list(config["id2label"].values()) if config["model_type"] == "embrace-bert" else []
        self.slot_names = config["slot_names"] or []
        self.trained_with = config.get("training_noise")
        self.mixes = config.get("training_mixes")

    def answer(self, rows: Sequence[Row]) -> list[Prediction]:
        groups = [model_texts(row["text"], row.get("nbest"), self._config["nbest_separator"]) for row in rows]
        encodings = [self._tokenizer.encode(text) for group in groups for text in group]
        outputs = self._backend([encoding.ids for encoding in encodings])
        predictions, at = [], 0
        for row, group in zip(rows, groups, strict=True):
            intents = [output.logits for output in outputs[at : at + len(group)] if output.logits is not None]
            predictions.append(
                decode(
                    row["text"],
                    encodings[at].offsets,
                    np.stack(intents) if intents else None,
                    outputs[at].slot_logits,
                    self._config,
                )
            )
            at += len(group)
        return cast(list[Prediction], predictions)
