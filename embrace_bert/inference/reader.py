"""Run one of our models on texts, and give its readings. This file imports neither torch nor transformers."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np
from tokenizers import Encoding, Tokenizer

from embrace_bert.checkpoint.config import StoredConfig
from embrace_bert.inference.outputs import Backend, Outputs
from embrace_bert.models.decoding import Decoded, decode, find_units, model_texts, pooled_by_rank, softmax
from embrace_bert.models.spans import MARKS
from embrace_bert.understanding.candidates.hypotheses import MOST_HYPOTHESES
from embrace_bert.understanding.prediction import Prediction
from embrace_bert.understanding.readings import Opinion, Reading, Scope, Tagged, probability
from embrace_bert.understanding.roles import Roles
from embrace_bert.understanding.scoring import SURE
from embrace_bert.understanding.slots import FreeSlot, Place
from embrace_core.rows import Row

LEAST_RANKED = 3


def _voting(outputs: list[Outputs]) -> list[Outputs]:
    """Other hypotheses only help: where the best guess is sure of its intent, those for another have no say."""
    sure = outputs[0].logits
    if len(outputs) == 1 or sure is None or softmax(sure).max() < SURE:
        return outputs
    return [each for each in outputs if each.logits is not None and each.logits.argmax() == sure.argmax()]


class Reader:
    def __init__(self, tokenizer_json: str, config: StoredConfig, backend: Backend) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(config["max_tokens"])
        self._config, self.backend = config, backend
        self._senses: dict[str, dict[str, int]] = defaultdict(dict)
        names = {number: name for name, number in (config.get("label2id") or {}).items()}
        for number, label in config.get("id2label", {}).items():
            self._senses[label][names.get(int(number), label)] = int(number)

    def __call__(self, rows: Sequence[Row], tags_hypotheses: bool = False, top_k: int = 0) -> list[Reading]:
        """One run of the model. Tags for a row's other hypotheses are of use only where there are values to resolve."""
        separator, tagged = self._config["nbest_separator"], MOST_HYPOTHESES if tags_hypotheses else 1
        apart = [model_texts(row["text"], row.get("nbest"), None) for row in rows]
        inputs = apart
        if separator:  # the packed list stands for the best guess
            inputs = [[*model_texts(texts[0], texts, separator), *texts[1:tagged]] for texts in apart]
        encodings = [self._tokenizer.encode(text) for texts in inputs for text in texts]
        results = iter(zip(encodings, self.backend([encoding.ids for encoding in encodings]), strict=True))
        return [
            self._reading(texts[:tagged], [next(results) for _ in read], top_k)
            for texts, read in zip(apart, inputs, strict=True)
        ]

    def _reading(self, texts: list[str], results: list[tuple[Encoding, Outputs]], top_k: int) -> Reading:
        config, (encoding, first) = self._config, results[0]
        voting = [first] if config["nbest_separator"] else _voting([output for _, output in results])
        intents = [output.logits for output in voting if output.logits is not None]
        logits = np.stack(intents) if intents else None
        guess = decode(texts[0], encoding.offsets, logits, first.slot_logits, config, max(top_k, LEAST_RANKED))
        ranking = guess.pop("ranking", [])
        if top_k and ranking:
            guess["ranking"] = ranking[:top_k]
        tagged = [
            self._tagged(text, encoding, output.slot_logits, None if number else guess)
            for number, (text, (encoding, output)) in enumerate(zip(texts, results, strict=False))
            if output.slot_logits is not None
        ]
        scopes = [output.scope for output in voting if output.scope is not None]
        scope = Scope(*np.max(scopes, 0)[::2].tolist()) if scopes else None
        several = None if first.scope is None else probability(float(first.scope[1]))
        roles = None if first.role_logits is None else self._roles(texts[0], encoding, first.role_logits)
        found = Reading(cast(Prediction, guess), tuple(ranking), tuple(tagged), scope, several, roles)
        return found if logits is None else self._with_opinions(found, logits, voting)

    def _with_opinions(self, reading: Reading, logits: np.ndarray, voting: Sequence[Outputs]) -> Reading:
        means = [output.mean_logits for output in voting if output.mean_logits is not None]
        first = pooled_by_rank(logits)
        second = softmax(np.mean(means, 0)) if means else first
        senses = self._senses[reading.label or ""].items()
        opinions = sorted(
            (Opinion(name, float(first[at]), float(second[at])) for name, at in senses), key=lambda each: -each.first
        )
        return replace(reading, second_opinion=opinions[0].second, senses=tuple(opinions) if opinions[1:] else ())

    def _roles(self, text: str, encoding: Encoding, logits: np.ndarray) -> Roles:
        config = self._config
        units = find_units(text, encoding.offsets, config["split_words"])
        words = [unit for unit in units if text[unit.start : unit.end] not in MARKS]
        names = [*(config.get("explained_roles") or ()), *(config.get("unexplained_roles") or ())]
        places = [Place(word.start, word.end) for word in words]
        return Roles(places, softmax(logits[[word.token for word in words]]), names)

    def _tagged(self, text: str, encoding: Encoding, logits: np.ndarray, decoded: Decoded | None) -> Tagged:
        decoded = decoded or decode(text, encoding.offsets, None, logits, self._config)
        units = find_units(text, encoding.offsets, self._config["split_words"])
        slots = [
            FreeSlot(each["name"], each["start"], each["end"], each["value"], each["score"])
            for each in decoded["slots"]
        ]
        return Tagged(text, units, softmax(logits[[unit.token for unit in units]]), tuple(slots))
