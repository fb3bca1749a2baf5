"""Our own models, as checkpoints and as exports. This file imports neither torch nor transformers."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Self

from dataset_scripts.values import GivenValues, read_recurring_values
from embrace_bert.checkpoint.config import StoredConfig
from embrace_bert.hearing.prompts import Count, Prompt, prompt_for, with_candidates
from embrace_bert.inference.predictor import CHUNK, Predictor
from embrace_bert.inference.reader import Reader
from embrace_bert.understanding.candidates.resolver import Resolver
from embrace_bert.understanding.conversation.context import Context
from embrace_bert.understanding.decision import Act
from embrace_bert.understanding.explanation import explain
from embrace_bert.understanding.interpreter import Interpretation, Interpreter
from embrace_bert.understanding.knowledge import Knowledge
from embrace_bert.understanding.prediction import Prediction
from embrace_core.catalogue import Catalogue, key_for
from embrace_core.errors import quoted
from embrace_core.languages import ENGLISH, get_language
from embrace_core.rows import Command, Row
from embrace_core.typed.setting import Now, moment_of

logger = logging.getLogger(__name__)


class CheckpointPredictor(Predictor):
    labels: Sequence[str]
    slot_names: Sequence[str]
    _explains = False

    def __init__(self, reader: Reader, config: StoredConfig, knowledge: Knowledge) -> None:
        self.reader = reader
        self.labels = list(dict.fromkeys(config["id2label"].values())) if config["model_type"] == "embrace-bert" else []
        self.slot_names = config["slot_names"] or []
        self.trained_with, self.mixes = config.get("training_noise"), config.get("training_mixes")
        self.stored_threshold, self.out_of_scope_label = knowledge.threshold, knowledge.out_of_scope_label
        self.agent = knowledge.agent
        self.language = get_language(knowledge.language) if knowledge.language else None
        resolver = Resolver.over(knowledge.catalogue, self.language or ENGLISH)
        self.interpreter = Interpreter(knowledge, resolver, self.slot_names, config.get("marked_words") or ())

    def adjusted(
        self, values: GivenValues | Catalogue | None = None, now: Now | None = None, min_score: float | None = None
    ) -> Self:
        changed, interpreter = super().adjusted(min_score=min_score), self.interpreter
        if values is not None:
            resolver = interpreter.resolver.updated(read_recurring_values(values))
            if unused := self.has_no_use_for(resolver.catalogue.slots):
                logger.warning("the model has no slot %s, so those values are not used.", quoted(sorted(unused)))
            interpreter = replace(interpreter, resolver=resolver)
        changed.interpreter = interpreter if now is None else replace(interpreter, now=moment_of(now))
        return changed

    @property
    def catalogue(self) -> Catalogue:
        return self.interpreter.resolver.catalogue

    def has_no_use_for(self, values: Mapping[str, object]) -> list[str]:
        used = {*self.catalogue.slots, *(key_for(slot, values) for slot in self.slot_names)}
        return [key for key in values if key not in used]

    def with_explanation(self) -> Self:
        changed = copy(self)
        changed._explains = True
        return changed

    def prompt(self, row: Row, count: Count) -> Prompt:
        interpreter = self.interpreter
        return prompt_for(interpreter.knowledge, interpreter.resolver.catalogue, Context.of(row), count)

    def second_prompt(self, row: Row, first: Prompt) -> str | None:
        if not first.left_out:
            return None
        (found,) = self.interpret([row])
        return with_candidates(first, found.parts.whole, found.turn.context.asked)

    def interpret(self, rows: Sequence[Row]) -> list[Interpretation]:
        """The model runs on the rows, and at most once more, on all their parts."""
        interpreter = self.interpreter
        readings = self.reader(rows, tags_hypotheses=bool(interpreter.resolver.catalogue), top_k=self._top_k)
        contexts = [self._known(Context.of(row)) for row in rows]
        parts = [interpreter.cut(reading, each.near) for reading, each in zip(readings, contexts, strict=True)]
        wanted = [[(text, context.asked) for text in each.texts] for each, context in zip(parts, contexts, strict=True)]
        distinct = list(dict.fromkeys(key for keys in wanted for key in keys))
        asked: list[Row] = [{"text": text, "context": {"asked": list(slots)}} for text, slots in distinct]
        read = dict(zip(distinct, self.reader(asked), strict=True)) if distinct else {}
        return [
            interpreter.weigh(each, {key[0]: read[key] for key in keys}, context)
            for each, keys, context in zip(parts, wanted, contexts, strict=True)
        ]

    def _known(self, context: Context) -> Context:
        """A mistyped label must not come out as a command."""
        if unknown := [name for name in context.asked if name not in self.slot_names]:
            logger.warning("the model has no slot %s, which the context asks for.", quoted(unknown))
        if context.label is None or context.label in self.labels or not self.labels:
            return context
        logger.warning("the model has no intent %s, so that label of the context is not used.", quoted([context.label]))
        return context._replace(label=None, waiting=None)

    def answer(self, rows: Sequence[Row]) -> list[Prediction]:
        threshold = self.interpreter.knowledge.threshold if self.min_score is None else self.min_score
        predictions = []
        for row, found in zip(rows, self._interpretations(rows), strict=True):
            predictions.append(found.prediction(threshold) | {"text": row["text"]})  # of which the start may be read
            if self._explains:
                predictions[-1]["explanation"] = explain(found, self.interpreter.checks, threshold)
        return predictions

    def commands_at(self, rows: Sequence[Row], thresholds: Sequence[float]) -> list[list[list[Command]]]:
        decisions = (map(found.decision, thresholds) for found in self._interpretations(rows))
        return [[each.commands if isinstance(each, Act) else [] for each in row] for row in decisions]

    def _interpretations(self, rows: Sequence[Row]) -> Iterator[Interpretation]:
        """A chunk at a time, as each holds the probabilities of all its words."""
        for start in range(0, len(rows), CHUNK):
            yield from self.interpret(rows[start : start + CHUNK])
