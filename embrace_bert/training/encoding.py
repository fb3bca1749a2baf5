"""Rows to token ids and targets, and those to batches."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NotRequired, TypedDict

import torch
from transformers import PreTrainedTokenizerBase

from embrace_bert.models.batching import model_inputs, pad
from embrace_bert.models.configuration import EncoderHeadConfig
from embrace_bert.models.decoding import Unit, find_units, model_texts, with_question
from embrace_bert.models.losses import IGNORED, UNKNOWN_ROLE
from embrace_bert.models.spans import MARKS
from embrace_bert.training.lessons import Lesson
from embrace_core.roles import REQUEST, TAKEN_BACK
from embrace_core.rows import Row, asked_of


class Example(TypedDict):
    input_ids: list[int]
    label: int
    tags: NotRequired[list[int]]
    scope: NotRequired[list[int]]
    roles: NotRequired[list[int]]
    noisy_copy: NotRequired["Example"]


def encode(
    rows: Iterable[Row], tokenizer: PreTrainedTokenizerBase, config: EncoderHeadConfig, with_tags: bool = True
) -> list[Example]:
    return encode_lessons(map(Lesson.of, rows), tokenizer, config, with_tags)


def encode_lessons(
    lessons: Iterable[Lesson], tokenizer: PreTrainedTokenizerBase, config: EncoderHeadConfig, with_tags: bool = True
) -> list[Example]:
    """What a row lacks, a label or slot annotation, becomes IGNORED and costs no loss."""
    slot_numbers = {name: number for number, name in enumerate(config.slot_names or ())}
    examples, remaining = [], iter(lessons)
    while chunk := list(islice(remaining, 2000)):
        texts = [model_texts(each.row["text"], each.row.get("nbest"), config.nbest_separator)[0] for each in chunk]
        if with_tags:
            asked = (asked_of(each.row) for each in chunk)
            texts = [with_question(*each, config.asked_separator) for each in zip(texts, asked, strict=True)]
        encoded = tokenizer(texts, truncation=True, max_length=config.max_tokens, return_offsets_mapping=True)
        for lesson, ids, offsets in zip(chunk, encoded["input_ids"], encoded["offset_mapping"], strict=True):
            example: Example = {"input_ids": ids, "label": config.label2id.get(lesson.row.get("label"), IGNORED)}
            units = find_units(lesson.row["text"], offsets, config.split_words) if with_tags else []
            if config.judges_scope and with_tags:
                example["scope"] = [IGNORED if lesson.in_scope is None else int(lesson.in_scope), int(lesson.several)]
            if config.roles and with_tags:
                example["roles"] = _roles(lesson, units, len(ids), config.roles)
            if slot_numbers and with_tags:
                example["tags"] = _tags(lesson, units, len(ids), slot_numbers)
            examples.append(example)
    return examples


def _role_of(unit: Unit, lesson: Lesson) -> str:
    return next((role.name for role in lesson.roles or () if role.start < unit.end and unit.start < role.end), REQUEST)


def _roles(lesson: Lesson, units: Sequence[Unit], count: int, names: list[str]) -> list[int]:
    """Marks have no role."""
    roles = [IGNORED] * count
    for unit in units if lesson.roles is not None else ():
        if lesson.row["text"][unit.start : unit.end] not in MARKS:
            roles[unit.token] = UNKNOWN_ROLE if lesson.has_unexplained else names.index(_role_of(unit, lesson))
    return roles


def _tags(lesson: Lesson, units: Sequence[Unit], count: int, numbers: dict[str, int]) -> list[int]:
    """What the speaker took back looks like a slot and is none, so it teaches nothing."""
    tags, slots, previous = [IGNORED] * count, lesson.row.get("slots"), None
    for unit in units if slots is not None else ():
        slot = next((slot for slot in slots or () if slot["start"] < unit.end and unit.start < slot["end"]), None)
        if _role_of(unit, lesson) != TAKEN_BACK:
            tags[unit.token] = 0 if slot is None else 2 * numbers[slot["name"]] + 1 + (slot is previous)
        previous = slot
    return tags


@dataclass(frozen=True)
class Collator:
    """Pads to the longest row of the batch. Rows that have a noisy copy are stacked above their copies.

    The Trainer hands a custom loss nothing but `labels`, so for such pairs these hold the intent and then the tags.
    """

    pad_id: int
    has_intents: bool

    def __call__(self, examples: list[Example]) -> dict[str, torch.Tensor]:
        paired = "noisy_copy" in examples[0]
        examples = examples + [example["noisy_copy"] for example in examples if paired]
        batch = model_inputs([example["input_ids"] for example in examples], self.pad_id)
        if paired:
            return batch | {
                "labels": pad([[example["label"], *example.get("tags", ())] for example in examples], IGNORED)
            }
        if self.has_intents:
            batch["labels"] = torch.tensor([example["label"] for example in examples])
        if "scope" in examples[0]:
            batch["scope_targets"] = torch.tensor([example["scope"] for example in examples])
        if "roles" in examples[0]:
            batch["role_tags"] = pad([example["roles"] for example in examples], IGNORED)
        if "tags" in examples[0]:
            batch["slot_tags" if self.has_intents else "labels"] = pad(
                [example["tags"] for example in examples], IGNORED
            )
        return batch
