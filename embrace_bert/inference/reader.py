"""Run one of our models on texts, and give its readings. This file imports neither torch nor transformers."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np
from tokenizers import Encoding, Tokenizer

from embrace_bert.checkpoint.config import StoredConfig
from embrace_bert.inference.outputs import Backend, Outputs
from embrace_bert.models.decoding import (
    Decoded,
    Unit,
    decode,
    find_units,
    model_texts,
    pooled_by_rank,
    softmax,
    with_question,
)
from embrace_bert.models.spans import MARKS
from embrace_bert.understanding.candidates.hypotheses import MOST_HYPOTHESES
from embrace_bert.understanding.prediction import Prediction
from embrace_bert.understanding.readings import Opinion, Reading, Scope, Tagged, probability
from embrace_bert.understanding.roles import Roles
from embrace_bert.understanding.scoring import SURE
from embrace_bert.understanding.slots import FreeSlot, Place
from embrace_core.rows import Row, asked_of

LEAST_RANKED = 3
CHARACTERS_PER_TOKEN = 32  # far more than any text has, so no more of one need be tokenised


def _voting(outputs: list[Outputs]) -> list[Outputs]:
    """Other hypotheses only help: where the best guess is sure of its intent, those for another have no say."""
    sure = outputs[0].logits
    if len(outputs) == 1 or sure is None or softmax(sure).max() < SURE:
        return outputs
    return [each for each in outputs if each.logits is not None and each.logits.argmax() == sure.argmax()]


def _tagged(text: str, units: list[Unit], logits: np.ndarray, decoded: Decoded) -> Tagged:
    slots = (
        FreeSlot(each["name"], each["start"], each["end"], each["value"], each["score"]) for each in decoded["slots"]
    )
    return Tagged(text, units, softmax(logits[[unit.token for unit in units]]), tuple(slots))


def _with_the_tags_of(answer: Reading, reading: Reading) -> Reading:
    guess: Prediction = reading.guess | {"slots": answer.guess["slots"]} if reading.label else answer.guess
    return replace(reading, guess=guess, tagged=answer.tagged)


class Reader:
    def __init__(self, tokenizer_json: str, config: StoredConfig, backend: Backend) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(config["max_tokens"])
        self._config, self.backend = config, backend
        self._role_names = [*(config.get("explained_roles") or ()), *(config.get("unexplained_roles") or ())]
        self._senses: dict[str, dict[str, int]] = defaultdict(dict)
        names = {number: name for name, number in (config.get("label2id") or {}).items()}
        for number, label in config.get("id2label", {}).items():
            self._senses[label][names.get(int(number), label)] = int(number)

    def __call__(self, rows: Sequence[Row], tags_hypotheses: bool = False, top_k: int = 0) -> list[Reading]:
        """One run of the model. Tags for a row's other hypotheses are of use only where there are values to resolve."""
        tagged = MOST_HYPOTHESES if tags_hypotheses else 1
        longest = CHARACTERS_PER_TOKEN * self._config["max_tokens"]
        apart = [[text[:longest] for text in model_texts(row["text"], row.get("nbest"), None)] for row in rows]
        inputs = [self._inputs(texts, tagged, self._asked(row)) for row, texts in zip(rows, apart, strict=True)]
        encodings = [self._tokenizer.encode(text) for plain, asked in inputs for text in (*plain, *asked)]
        results = iter(zip(encodings, self.backend([encoding.ids for encoding in encodings]), strict=True))
        readings = []
        for row, texts, (plain, asked) in zip(rows, apart, inputs, strict=True):
            reading = self._reading(texts[: 1 if asked else tagged], [next(results) for _ in plain], top_k)
            answer = self._reading(texts[:tagged], [next(results) for _ in asked], 0) if asked else None
            readings.append(_with_the_tags_of(answer, reading) if answer else reading)
            readings[-1].guess["truncated"] |= bool(row["text"][longest:].strip())
        return readings

    def _asked(self, row: Row) -> list[str]:
        """The slots that the row answers for, if the model has learnt to read them."""
        known = self._config["slot_names"] or () if self._config.get("asked_separator") else ()
        return [name for name in asked_of(row) if name in known]

    def _inputs(self, texts: list[str], tagged: int, asked: Sequence[str]) -> tuple[list[str], list[str]]:
        """What the model reads without the question, and with it. Only the tags are taken from the second."""
        if separator := self._config["nbest_separator"]:  # the packed list stands for the best guess
            texts = [*model_texts(texts[0], texts, separator), *texts[1:tagged]]
        if not asked:
            return texts, []
        return texts[:1], [with_question(text, asked, self._config.get("asked_separator")) for text in texts[:tagged]]

    def _reading(self, texts: list[str], results: list[tuple[Encoding, Outputs]], top_k: int) -> Reading:
        config, text, (encoding, first) = self._config, texts[0], results[0]
        offsets = encoding.offsets
        units = find_units(text, offsets, config["split_words"])
        voting = [first] if config["nbest_separator"] else _voting([output for _, output in results])
        intents = [output.logits for output in voting if output.logits is not None]
        logits = np.array(intents) if intents else None
        guess = decode(text, offsets, logits, first.slot_logits, config, max(top_k, LEAST_RANKED), units)
        ranking = guess.pop("ranking", [])
        if top_k and ranking:
            guess["ranking"] = ranking[:top_k]
        tagged = [] if first.slot_logits is None else [_tagged(text, units, first.slot_logits, guess)]
        for other, (its_encoding, output) in zip(texts[1:], results[1:], strict=False):
            tagged += [] if output.slot_logits is None else [self._hypothesis(other, its_encoding, output.slot_logits)]
        scopes = [output.scope.tolist() for output in voting if output.scope is not None]
        return Reading(
            cast(Prediction, guess),
            tuple(ranking),
            tuple(tagged),
            Scope(max(each[0] for each in scopes), max(each[2] for each in scopes)) if scopes else None,
            probability(scopes[0][1]) if scopes else None,
            None if first.role_logits is None else self._roles(text, units, first.role_logits),
            () if logits is None else self._opinions(ranking[0]["label"], logits, voting),
        )

    def _opinions(self, label: str, logits: np.ndarray, voting: Sequence[Outputs]) -> tuple[Opinion, ...]:
        means = [output.mean_logits for output in voting if output.mean_logits is not None]
        first = pooled_by_rank(logits)
        second = softmax(np.add.reduce(means) / len(means)) if means else first
        opinions = (Opinion(name, float(first[at]), float(second[at])) for name, at in self._senses[label].items())
        return tuple(sorted(opinions, key=lambda each: -each.first))

    def _roles(self, text: str, units: Sequence[Unit], logits: np.ndarray) -> Roles:
        words = [unit for unit in units if text[unit.start : unit.end] not in MARKS]
        places = [Place(word.start, word.end) for word in words]
        return Roles(places, softmax(logits[[word.token for word in words]]), self._role_names)

    def _hypothesis(self, text: str, encoding: Encoding, logits: np.ndarray) -> Tagged:
        units = find_units(text, encoding.offsets, self._config["split_words"])
        return _tagged(text, units, logits, decode(text, encoding.offsets, None, logits, self._config, units=units))
