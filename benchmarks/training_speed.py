"""Rows a second in training BERT-base, our way and the paper's, and the embracement layer's share of a step."""

import statistics
import tempfile
import time
from itertools import pairwise
from typing import Any

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer, Trainer, TrainerCallback, TrainingArguments

from benchmarks.answering import BERT_BASE
from embrace_bert import Source, TrainingJob


class _Clock(TrainerCallback):
    def __init__(self) -> None:
        self.ticks: list[float] = []

    def on_step_end(self, *arguments: Any, **keywords: Any) -> None:
        self.ticks.append(time.perf_counter())


def ours(steps: int = 12) -> dict[str, float]:
    """The first step, which warms up and has the longest rows, is left out."""
    with tempfile.TemporaryDirectory() as scratch:
        job, clock = TrainingJob("snips", f"{scratch}/model", encoder=BERT_BASE, steps=steps, noise="none"), _Clock()
        arguments = TrainingArguments(**job.arguments(save_strategy="no", disable_tqdm=True))
        inputs = job.trainer_inputs(arguments)
        Trainer(**inputs, callbacks=[clock]).train()
    step = (clock.ticks[-1] - clock.ticks[0]) / (steps - 1)
    length = round(statistics.mean(len(example["input_ids"]) for example in inputs["train_dataset"]))
    tokens = torch.randn(arguments.train_batch_size, length, 768, requires_grad=True)
    ticks = [time.perf_counter()]
    for _ in range(30):
        job.model.embracement(tokens[:, 0], tokens, torch.ones(tokens.shape[:2], dtype=torch.bool), True)[
            0
        ].sum().backward()
        ticks.append(time.perf_counter())
    layer = statistics.median(after - before for before, after in pairwise(ticks))
    return {"rate": arguments.train_batch_size / step, "embracement_share": layer / step, "bf16": arguments.bf16}


def papers(steps: int = 3, batch: int = 8) -> float:
    model, rows = AutoModelForSequenceClassification.from_pretrained(BERT_BASE).train(), list(Source("snips"))[:batch]
    inputs = AutoTokenizer.from_pretrained(BERT_BASE)(
        [row["text"] for row in rows], padding="max_length", max_length=128, return_tensors="pt"
    )
    optimizer, ticks = torch.optim.AdamW(model.parameters(), 2e-5), []
    for _ in range(steps):
        model(**inputs, labels=torch.zeros(batch, dtype=torch.long)).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        ticks.append(time.perf_counter())
    return batch * (steps - 1) / (ticks[-1] - ticks[0])
