"""PSSAT's pre-training stage: teach BART to fill gaps in noisy human text, once for each masking strategy."""

import hashlib
import html
import re
from collections.abc import Sequence
from pathlib import Path

import torch
from transformers import (
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
    DataCollatorForSeq2Seq,
    PreTrainedTokenizerBase,
    Trainer,
    TrainingArguments,
)

from dataset_scripts.outputs import check_folder, whole_folder
from dataset_scripts.sources import Data, Source
from embrace_bert.checkpoint.cards import base_model, render
from embrace_bert.checkpoint.record import public_name
from embrace_bert.training import running
from embrace_bert.training.recipe import check_ranges
from perturbation_aug.errors import UserError
from perturbation_aug.pretrained import loading, quiet_transformers
from perturbation_aug.pssat.keywords import find_keywords
from perturbation_aug.pssat.masking import STRATEGIES, draw_masks, kept_parts, masked_text
from perturbation_aug.pssat.transform import DEFAULT_CHECKPOINT, WORD_FOLDER, bart_folder
from perturbation_aug.transform import generator

BATCH = 8
MAX_TOKENS = 96

_NOT_LANGUAGE = re.compile(r"RT$|[@#]|https?:|www\.|[^\w.,?!'’]+$|_+$")


def clean_words(text: str) -> list[str]:
    """Without links, handles, hashtags and emoji."""
    return [word for word in html.unescape(text).split() if not _NOT_LANGUAGE.match(word)]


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


def pretrain(
    data: Data,
    output: str | Path,
    *,
    base: str = DEFAULT_CHECKPOINT,
    steps: int | None = None,
    learning_rate: float = 1e-5,
    seed: int = 0,
) -> dict[str, float]:
    """Save the context model in `output` and the word model inside it, and give each one's last training loss.

    `steps` is for each strategy, and defaults to one pass over the text.
    """
    check_ranges(steps=steps, learning_rate=learning_rate, seed=seed)
    source, output = Source.of(data), Path(output)
    source.refuse_as_output(output)
    check_folder(output, "PSSAT checkpoint")
    sentences = [words for row in source if len(words := clean_words(row["text"])) > 1]
    if not sentences:
        raise UserError(f"{source.name} has no text of two words or more.\n  Give sentences, one in each row.")
    steps = steps or max(len(sentences) // BATCH, 20)
    folder, work = bart_folder(base), running.work_folder(output)
    losses, models = {}, {}
    for strategy in STRATEGIES:
        with loading(base), quiet_transformers():
            tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            models[strategy] = model = AutoModelForSeq2SeqLM.from_pretrained(
                folder, dtype=torch.float32, trust_remote_code=False
            )
            examples = _examples(sentences, strategy, steps * BATCH, tokenizer, seed)
        model.get_input_embeddings().requires_grad_(False)
        settings = {
            "max_steps": steps,
            "per_device_train_batch_size": BATCH,
            "learning_rate": learning_rate,
            "seed": seed,
            "logging_steps": min(steps, 50),
        }
        arguments = TrainingArguments(str(work / strategy), disable_tqdm=True, **running.machine_arguments() | settings)
        trainer = Trainer(model, arguments, DataCollatorForSeq2Seq(tokenizer), examples)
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
            "data": public_name(source.name),
            "rows": len(sentences),
            "losses": losses,
        } | settings
        (draft / "README.md").write_text(
            render("bart_card.md.jinja", header, name=output.resolve().name, **facts), encoding="utf-8"
        )
    for strategy in STRATEGIES:
        running.discard(work / strategy)
    return losses
