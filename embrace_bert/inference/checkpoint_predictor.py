"""Our own models, as checkpoints and as exports. This file imports neither torch nor transformers."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime
from typing import Self, cast

import numpy as np
from tokenizers import Encoding, Tokenizer

from dataset_scripts.values import GivenValues, values_for
from embrace_bert.checkpoint.config import StoredConfig
from embrace_bert.inference.outputs import Backend, Outputs
from embrace_bert.inference.predictor import Now, Predictor
from embrace_bert.models.decoding import decode, find_units, model_texts, softmax
from embrace_bert.understanding import scope
from embrace_bert.understanding.hypotheses import MOST_HYPOTHESES
from embrace_bert.understanding.interpreter import Heard, Interpreter
from embrace_bert.understanding.knowledge import Knowledge
from embrace_bert.understanding.prediction import Prediction
from embrace_bert.understanding.resolver import Resolver
from embrace_bert.understanding.stretches import Tagged
from perturbation_aug.errors import UserError, quoted
from perturbation_aug.languages import ENGLISH, get_language
from perturbation_aug.rows import Command, Row

logger = logging.getLogger(__name__)


def _as_date(now: Now) -> date:
    try:
        moment = datetime.fromisoformat(now) if isinstance(now, str) else now
    except ValueError:
        raise UserError(f'"{now}" is not a date.\n  Write it as 2025-03-31 or 2025-03-31T08:30.') from None
    return moment.date() if isinstance(moment, datetime) else moment


class CheckpointPredictor(Predictor):
    labels: Sequence[str]
    slot_names: Sequence[str]

    def __init__(self, tokenizer_json: str, config: StoredConfig, backend: Backend, knowledge: Knowledge) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(config["max_tokens"])
        self._config, self._backend = config, backend
        self.labels = list(config["id2label"].values()) if config["model_type"] == "embrace-bert" else []
        self.slot_names = config["slot_names"] or []
        self.trained_with, self.mixes = config.get("training_noise"), config.get("training_mixes")
        self.stored_threshold, self.out_of_scope_label = knowledge.threshold, knowledge.out_of_scope_label
        self.language = get_language(knowledge.language) if knowledge.language else None
        resolver = Resolver(self.language or ENGLISH).with_values(knowledge.values)
        self.interpreter = Interpreter(knowledge, resolver, self.slot_names, config.get("marked_words") or ())

    def adjusted(
        self, values: GivenValues | None = None, now: Now | None = None, min_score: float | None = None
    ) -> Self:
        changed, interpreter = super().adjusted(min_score=min_score), self.interpreter
        if min_score is not None:
            interpreter = replace(interpreter, threshold=min_score)
        if values is not None:
            resolver = interpreter.resolver.with_values(values)
            used = {values_for(slot, resolver.slots) for slot in self.slot_names}
            if unused := resolver.slots.keys() - used - interpreter.resolver.slots.keys():
                logger.warning("the model has no slot %s, so those values are not used.", quoted(sorted(unused)))
            interpreter = replace(interpreter, resolver=resolver)
        changed.interpreter = interpreter if now is None else replace(interpreter, today=_as_date(now))
        return changed

    def answer(self, rows: Sequence[Row]) -> list[Prediction]:
        return [self.interpreter(heard, self._hear_text) for heard in self.hear(rows)]

    def commands_at(self, rows: Sequence[Row], thresholds: Sequence[float]) -> list[list[list[Command]]]:
        return [self.interpreter.at_thresholds(heard, self._hear_text, thresholds) for heard in self.hear(rows)]

    def _hear_text(self, text: str) -> Heard:
        return self.hear([{"text": text}])[0]

    def hear(self, rows: Sequence[Row]) -> list[Heard]:
        """Run the model on each row, and on as many of its hypotheses as are needed."""
        separator, with_values = self._config["nbest_separator"], bool(self.interpreter.resolver.slots)
        apart = [model_texts(row["text"], row.get("nbest"), None) for row in rows]
        inputs = apart
        if separator:  # the packed list stands for the best guess, and the others are tagged only to resolve them
            inputs = [
                [model_texts(texts[0], texts, separator)[0], *(texts[1:MOST_HYPOTHESES] if with_values else ())]
                for texts in apart
            ]
        encodings = [self._tokenizer.encode(text) for texts in inputs for text in texts]
        results = iter(zip(encodings, self._backend([encoding.ids for encoding in encodings]), strict=True))
        return [self._heard(texts, [next(results) for _ in read]) for texts, read in zip(apart, inputs, strict=True)]

    def _heard(self, texts: list[str], results: list[tuple[Encoding, Outputs]]) -> Heard:
        config, (encoding, first) = self._config, results[0]
        voting = results[:1] if config["nbest_separator"] else results
        intents = [output.logits for _, output in voting if output.logits is not None]
        logits = np.stack(intents) if intents else None
        prediction = decode(texts[0], encoding.offsets, logits, first.slot_logits, config, self._top_k)
        tagged: list[Tagged] = []
        for text, (encoding, output) in zip(texts[:MOST_HYPOTHESES], results, strict=False):
            if output.slot_logits is not None and self.interpreter.resolver.slots:
                units = find_units(text, encoding.offsets, config["split_words"])
                own = decode(text, encoding.offsets, None, output.slot_logits, config) if tagged else prediction
                probabilities = softmax(output.slot_logits[[unit.token for unit in units]])
                tagged.append(Tagged(text, units, probabilities, cast(Prediction, own)["slots"]))
        if first.scope is None:
            return Heard(cast(Prediction, prediction), tagged, None, None)
        evidence = max(scope.evidence(output.scope) for _, output in voting if output.scope is not None)
        return Heard(cast(Prediction, prediction), tagged, evidence, scope.probability(float(first.scope[1])))
