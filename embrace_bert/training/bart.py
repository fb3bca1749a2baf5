"""Fine-tune BART to fill gaps, once for each masking strategy."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from transformers import (
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
    DataCollatorForSeq2Seq,
    PreTrainedTokenizerBase,
    Trainer,
    TrainingArguments,
)

from dataset_scripts.outputs import whole_folder
from embrace_bert.checkpoint.cards import base_model, render
from embrace_bert.checkpoint.record import public_name
from embrace_bert.training import resuming, running
from embrace_bert.training.recipe import BART_BATCH
from embrace_core.errors import loading
from perturbation_aug.pretrained import quiet_transformers
from perturbation_aug.pssat.keywords import find_keywords
from perturbation_aug.pssat.masking import STRATEGIES, draw_masks, kept_parts, masked_text
from perturbation_aug.pssat.transform import WORD_FOLDER
from perturbation_aug.transform import generator

MAX_TOKENS = 96


class BartPlan(NamedTuple):
    sentences: list[list[str]]
    data_name: str
    base: str
    folder: Path
    steps: int
    learning_rate: float
    seed: int


def _examples(
    sentences: list[list[str]], strategy: str, count: int, tokenizer: PreTrainedTokenizerBase, seed: int
) -> list[dict[str, list[int]]]:
    keywords: Sequence[set[str]] = find_keywords(sentences, seed) if strategy == "context" else [set()] * len(sentences)
    order = list(range(len(sentences)))
    generator(seed, "order", 0).shuffle(order)
    sources, targets = [], []
    for number in range(count):
        at = order[number % len(order)]
        masks = draw_masks(
            [word.lower() not in keywords[at] for word in sentences[at]], strategy, generator(seed, strategy, number)
        )
        sources.append(masked_text(kept_parts(sentences[at], masks), tokenizer.mask_token))
        targets.append(" ".join(sentences[at]))
    inputs, labels = (
        tokenizer(texts, truncation=True, max_length=MAX_TOKENS)["input_ids"] for texts in (sources, targets)
    )
    return [{"input_ids": ids, "labels": wanted} for ids, wanted in zip(inputs, labels, strict=True)]


def fine_tune_bart(plan: BartPlan, output: Path) -> dict[str, float]:
    """Save both models, and give each one's last training loss."""
    sentences, data_name, base, folder, steps, learning_rate, seed = plan
    work = resuming.work_folder(output)
    losses, models = {}, {}
    for strategy in STRATEGIES:
        with loading(base), quiet_transformers():
            tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            models[strategy] = model = AutoModelForSeq2SeqLM.from_pretrained(
                folder, dtype=torch.float32, trust_remote_code=False
            )
            examples = _examples(sentences, strategy, steps * BART_BATCH, tokenizer, seed)
        model.get_input_embeddings().requires_grad_(False)
        settings = {
            "max_steps": steps,
            "per_device_train_batch_size": BART_BATCH,
            "learning_rate": learning_rate,
            "seed": seed,
            "logging_steps": min(steps, 50),
        }
        arguments = TrainingArguments(str(work / strategy), disable_tqdm=True, **running.machine_arguments() | settings)
        trainer = Trainer(model, running.on_one_device(arguments), DataCollatorForSeq2Seq(tokenizer), examples)
        running.run(
            trainer, hashlib.sha256(repr((base, settings, examples)).encode()).hexdigest(), f"Learning {strategy} masks"
        )
        losses[strategy] = [entry["loss"] for entry in trainer.state.log_history if "loss" in entry][-1]
    with whole_folder(output, "PSSAT checkpoint") as draft, quiet_transformers():
        for strategy, place in (("context", draft), ("word", draft / WORD_FOLDER)):
            models[strategy].save_pretrained(place)
            tokenizer.save_pretrained(place)
        header = {"tags": ["embrace-bert", "pssat"]} | base_model(public_name(base))
        facts = {
            "base": public_name(base),
            "data": public_name(data_name),
            "rows": len(sentences),
            "losses": losses,
        } | settings
        (draft / "README.md").write_text(
            render("bart_card.md.jinja", header, name=output.resolve().name, **facts), encoding="utf-8"
        )
    for strategy in STRATEGIES:
        resuming.discard(work / strategy)
    return losses
