"""Rows to token ids and targets, and those to batches."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NotRequired, TypedDict

import torch
from transformers import PreTrainedTokenizerBase

from embrace_bert.models.batching import model_inputs, pad
from embrace_bert.models.configuration import EncoderHeadConfig
from embrace_bert.models.decoding import find_units, model_texts
from embrace_bert.models.modeling import IGNORED
from embrace_core.rows import Row


class Example(TypedDict):
    input_ids: list[int]
    label: int
    tags: NotRequired[list[int]]
    scope: NotRequired[list[int]]
    noisy_copy: NotRequired["Example"]


def encode(
    rows: Iterable[Row], tokenizer: PreTrainedTokenizerBase, config: EncoderHeadConfig, with_tags: bool = True
) -> list[Example]:
    """What a row lacks, a label or slot annotation, becomes IGNORED and costs no loss."""
    slot_numbers = {name: number for number, name in enumerate(config.slot_names or ())}
    examples, remaining = [], iter(rows)
    while chunk := list(islice(remaining, 2000)):
        texts = [model_texts(row["text"], row.get("nbest"), config.nbest_separator)[0] for row in chunk]
        encoded = tokenizer(texts, truncation=True, max_length=config.max_tokens, return_offsets_mapping=True)
        for row, ids, offsets in zip(chunk, encoded["input_ids"], encoded["offset_mapping"], strict=True):
            example: Example = {"input_ids": ids, "label": config.label2id.get(row.get("label"), IGNORED)}
            if config.judges_scope and with_tags:
                count = len(row["commands"]) if "commands" in row else 1
                example["scope"] = [int(count > 0), int(count > 1)]
            if slot_numbers and with_tags:
                example["tags"] = _tags(row, offsets, slot_numbers, config.split_words)
            examples.append(example)
    return examples


def _tags(row: Row, offsets: Sequence[Sequence[int]], numbers: dict[str, int], split_words: bool) -> list[int]:
    tags = [IGNORED] * len(offsets)
    if row.get("slots") is not None:
        previous = None
        for unit in find_units(row["text"], offsets, split_words):
            slot = next((slot for slot in row["slots"] if slot["start"] < unit.end and unit.start < slot["end"]), None)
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
        if "tags" in examples[0]:
            batch["slot_tags" if self.has_intents else "labels"] = pad(
                [example["tags"] for example in examples], IGNORED
            )
        return batch
