"""Write a trained model as a checkpoint, with the record of its run and its card."""

import os
from collections import Counter
from dataclasses import asdict
from pathlib import Path

from transformers import PreTrainedTokenizerBase, Trainer

from dataset_scripts.outputs import whole_folder
from embrace_bert import __version__
from embrace_bert.checkpoint.cards import model_card
from embrace_bert.checkpoint.record import RunRecord, Scores, public_name
from embrace_bert.training.curriculum import noise_for
from embrace_bert.training.plan import Plan
from embrace_bert.training.steps import Trained
from perturbation_aug.pretrained import quiet_transformers

MOST_EXAMPLES = 10


def record_of(plan: Plan, trainer: Trainer, validation: Scores) -> RunRecord:
    rows, arguments = plan.rows, trainer.args
    settings = {
        name: public_name(value) if isinstance(value, str | os.PathLike) else value
        for name, value in asdict(plan.recipe).items()
    }
    settings |= {
        "values": ", ".join(plan.catalogue.slots) or None,
        "encoder": public_name(plan.encoder),
        "language": plan.language.code,
        "seed": arguments.seed,
        "steps": trainer.state.global_step,
        "batch_size": arguments.train_batch_size,
        "learning_rate": arguments.learning_rate,
        "processes": arguments.world_size,
    }
    one_for_each_label = {row.get("label", row["text"]): row["text"] for row in rows}
    return RunRecord(
        version=__version__,
        data=public_name(plan.data_name),
        rows=len(rows),
        validation_rows=len(plan.held),
        learnt_from_all=plan.learns_all,
        real_transcripts=sum("reference" in row or "nbest" in row for row in rows),
        settings=settings,
        labels=dict(Counter(plan.label_of(row["label"]) for row in rows if "label" in row).most_common()),
        slots=dict(Counter(slot["name"] for row in rows for slot in row.get("slots") or ()).most_common()),
        validation=validation,
        examples=list(one_for_each_label.values())[:MOST_EXAMPLES] if plan.recipe.quote_examples else [],
    )


def save(plan: Plan, trained: Trained, tokenizer: PreTrainedTokenizerBase, record: RunRecord, output: Path) -> None:
    model, knowledge = trained.model, trained.knowledge
    model.config.training_noise, model.config.training_mixes = record.noise, noise_for(plan, plan.rows).mixes
    tokenizer.backend_tokenizer.no_truncation()
    with whole_folder(output, "checkpoint") as folder, quiet_transformers():
        model.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        knowledge.save(folder)
        (folder / "training.json").write_text(record.to_json(), encoding="utf-8")
        (folder / "README.md").write_text(model_card(record, output.resolve().name), encoding="utf-8")
