"""Between text and logits. It needs numpy alone, so that the pipeline, training and ONNX serving all share it."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, NotRequired, TypedDict

import numpy as np

from .spans import in_one_number, tidy

FORMAT_VERSION = 3
MOST_READ = 16  # hypotheses. A later one would have under 2% of the say.


class DecodedSlot(TypedDict):
    name: str
    start: int
    end: int
    value: str
    score: float


class Ranked(TypedDict):
    label: str
    score: float


class Decoded(TypedDict):
    text: str
    label: NotRequired[str | None]
    score: NotRequired[float]
    ranking: NotRequired[list[Ranked]]
    slots: NotRequired[list[DecodedSlot]]
    truncated: NotRequired[bool]


class Unit(NamedTuple):
    """The smallest piece of text that can be in a slot, and the token that carries its tag."""

    token: int
    start: int
    end: int


def tag_names(slot_names: Sequence[str]) -> list[str]:
    """Slot n has the tags 2n + 1 (B) and 2n + 2 (I)."""
    return ["O", *(f"{kind}-{name}" for name in slot_names for kind in "BI")]


def in_word(text: str, offset: int) -> bool:
    return 0 < offset < len(text) and all(
        unicodedata.category(char)[0] in "LMN" for char in text[offset - 1 : offset + 1]
    )


def find_units(text: str, offsets: Sequence[Sequence[int]], split_words: bool) -> list[Unit]:
    """Group tokens into words, unless slots may `split_words`. Tokens that stand for no part of `text` join none."""
    units: list[Unit] = []
    for token, (start, end) in enumerate(offsets):
        piece = text[start:end]
        if not piece.strip():
            continue
        start, end = start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
        while end < len(text) and unicodedata.category(text[end])[0] == "M":  # accents that the tokenizer dropped
            end += 1
        if units and (start < units[-1].end or (start == units[-1].end and not split_words and in_word(text, start))):
            units[-1] = units[-1]._replace(end=max(end, units[-1].end))
        else:
            units.append(Unit(token, start, end))
    return units


def model_texts(text: str, nbest: Sequence[str] | None, separator: str | None) -> list[str]:
    """What the model reads for one row: the hypotheses packed with `separator`, or each alone if there is none."""
    hypotheses = list(dict.fromkeys([text, *(nbest or ())]))[:MOST_READ]
    return [f" {separator} ".join(hypotheses)] if separator else hypotheses


def with_question(text: str, asked: Sequence[str], separator: str | None) -> str:
    """What the tagger reads where the text answers a question for these slots: "4 [SEP] party size?"."""
    names = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", " ".join(sorted(asked)))
    return f"{text} {separator} {names}?" if asked and separator else text


def softmax(logits: np.ndarray) -> np.ndarray:
    powers = np.exp(logits - logits.max(-1, keepdims=True), dtype=np.float64)
    return powers / powers.sum(-1, keepdims=True)


def best_tags(logits: np.ndarray) -> np.ndarray:
    """The likeliest tags in which every I follows its own B or I (Viterbi)."""
    tags = logits.argmax(-1)
    if all(tag == 0 or tag % 2 or before in (tag, tag - 1) for before, tag in pairwise([0, *tags.tolist()])):
        return tags
    inside = np.arange(2, logits.shape[1], 2)
    score = logits[0].astype(np.float64)
    score[inside] = -np.inf
    pointers = []
    for step in logits[1:]:
        came_from = np.full(len(score), score.argmax())
        came_from[inside] = np.where(score[inside] > score[inside - 1], inside, inside - 1)
        score = score[came_from] + step
        pointers.append(came_from)
    path = [int(score.argmax())]
    for came_from in reversed(pointers):
        path.append(came_from[path[-1]])
    return np.array(path[::-1])


def decode_slots(text: str, units: Sequence[Unit], logits: np.ndarray, names: Sequence[str]) -> list[DecodedSlot]:
    """A slot's score is the probability of its least certain tag."""
    if not units:
        return []
    logits = logits[[unit.token for unit in units]]
    slots: list[DecodedSlot] = []
    for unit, tag, probabilities in zip(units, best_tags(logits).tolist(), softmax(logits), strict=True):
        if tag % 2:
            slots.append({"name": names[tag // 2], "start": unit.start, "end": unit.end, "value": "", "score": 1.0})
        if tag:
            slot = slots[-1]
            slot["end"], slot["value"] = unit.end, text[slot["start"] : unit.end]
            slot["score"] = min(slot["score"], float(probabilities[tag]))
    return slots


def tidied(text: str, slots: list[DecodedSlot], marked_words: Sequence[str]) -> list[DecodedSlot]:
    kept: list[DecodedSlot] = []
    for slot in slots:
        if span := tidy(text, slot["start"], slot["end"], marked_words):
            (start, end), score = span, slot["score"]
            if kept and kept[-1]["name"] == slot["name"] and in_one_number(text, kept[-1]["end"], start):
                before = kept.pop()
                start, score = before["start"], min(score, before["score"])
            start = max(start, kept[-1]["end"]) if kept else start
            kept.append({"name": slot["name"], "start": start, "end": end, "value": text[start:end], "score": score})
    return kept


def pooled_by_rank(logits: np.ndarray) -> np.ndarray:
    """From one row of logits for each hypothesis to one of probabilities."""
    if len(logits) == 1:
        return softmax(logits[0])
    weights = 1 / np.arange(1, len(logits) + 1)
    return weights @ softmax(logits) / weights.sum()


def decode(
    text: str,
    offsets: Sequence[Sequence[int]],
    logits: np.ndarray | None,
    slot_logits: np.ndarray | None,
    config: Mapping[str, Any],
    top_k: int = 0,
    units: Sequence[Unit] = (),
) -> Decoded:
    """Make a prediction from `logits` (one row for each of `model_texts`), and the first one's offsets and tags.

    `units` are those of the text, for a caller that has them already.
    """
    prediction: Decoded = {"text": text}
    if logits is not None:
        probabilities = pooled_by_rank(logits)
        labels = config["id2label"]
        totals: dict[str, float] = {}  # a label stands once for each of its senses
        for at, probability in enumerate(probabilities.tolist()):
            label = labels[at] if at in labels else labels[str(at)]
            totals[label] = min(totals.get(label, 0) + probability, 1.0)
        best = sorted(totals, key=totals.__getitem__, reverse=True)[: top_k or 1]
        ranking: list[Ranked] = [{"label": label, "score": totals[label]} for label in best]
        prediction["label"], prediction["score"] = ranking[0]["label"], ranking[0]["score"]
        if top_k:
            prediction["ranking"] = ranking
    if slot_logits is not None:
        units = units or find_units(text, offsets, config["split_words"])
        slots = decode_slots(text, units, slot_logits, config["slot_names"])
        prediction["slots"] = tidied(text, slots, config.get("marked_words") or ())
        if logits is None:
            confidence = softmax(slot_logits[[unit.token for unit in units]]).max(-1) if units else np.ones(1)
            prediction["score"] = float(confidence.prod())
    read_to = max((end for _, end in offsets), default=0)
    prediction["truncated"] = len(offsets) >= config["max_tokens"] and read_to < len(text.rstrip())
    return prediction
