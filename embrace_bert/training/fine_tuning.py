"""What the stock Trainer is given: arguments that suit the data, and all the noisy rows of a run."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from itertools import islice

from transformers import PreTrainedTokenizerBase, Trainer, TrainingArguments

from embrace_bert.models.modeling import EncoderWithHead
from embrace_bert.progress import progress
from embrace_bert.training import running
from embrace_bert.training.counterexamples import Background, joined, out_of_scope
from embrace_bert.training.encoding import Collator, Example, encode
from embrace_bert.training.noise_aware import NoiseAwareLoss, noisy_copies
from embrace_bert.training.noising import TrainingNoise
from embrace_bert.training.plan import Plan
from embrace_bert.training.recipe import SMALL_DATA
from embrace_core.errors import UserError
from embrace_core.rows import Row

ROWS_BETWEEN_COUNTEREXAMPLES = 13


def noise_for(plan: Plan, rows: Sequence[Row]) -> TrainingNoise:
    """It draws slot values from these rows alone, so that none crosses between training and validation."""
    return TrainingNoise(rows, plan.noise, plan.recipe.seed, plan.language, plan.catalogue)


def _lessons(plan: Plan, rows: Sequence[Row], background: Background | None) -> Iterator[Row]:
    """Noisy copies of the rows, with a counterexample of each kind after every few."""
    noisy = noise_for(plan, rows).passes(rows)
    if background is None:
        yield from noisy
        return
    few = 2 * ROWS_BETWEEN_COUNTEREXAMPLES if len(plan.rows) >= SMALL_DATA else ROWS_BETWEEN_COUNTEREXAMPLES
    others = out_of_scope(plan, rows, background)
    for several in joined(plan, rows):
        yield from (*islice(noisy, few), *islice(others, 2), several)


def default_arguments(plan: Plan, model: EncoderWithHead) -> running.Keywords:
    recipe, distinct = plan.recipe, len({row["text"] for row in (plan.rows if plan.learns_all else plan.kept)})
    return running.machine_arguments(recipe.device) | {
        "max_steps": recipe.steps_for(distinct, plan.has_slots),
        "per_device_train_batch_size": recipe.batch_size_for(distinct),
        "learning_rate": recipe.learning_rate_for(model.config.encoder_config.hidden_size, distinct, plan.has_slots),
        "seed": recipe.seed,
        "label_names": ["labels"],
    }


def trainer_inputs(
    plan: Plan,
    rows: Sequence[Row],
    background: Background | None,
    model: EncoderWithHead,
    tokenizer: PreTrainedTokenizerBase,
    arguments: TrainingArguments,
) -> running.Keywords:
    """For a run on `rows`. All its noisy rows are made now, so that a resumed run sees the same ones."""
    recipe, config = plan.recipe, model.config
    if arguments.label_smoothing_factor and config.has_intents and config.slot_names:
        raise UserError("with label smoothing the Trainer would leave out the loss of the slots.\n  Turn it off.")
    per_step = arguments.train_batch_size * arguments.gradient_accumulation_steps * arguments.world_size
    if arguments.max_steps <= 0:
        arguments = copy(arguments)
        arguments.max_steps = max(round(arguments.num_train_epochs * len(plan.rows) / per_step), 1)
    count = arguments.max_steps * per_step

    def examples(rows: Iterable[Row]) -> list[Example]:
        encoded = encode(rows := list(rows), tokenizer, config)
        if recipe.noise_aware:
            for example, noisy in zip(encoded, encode(noisy_copies(rows, recipe.seed), tokenizer, config), strict=True):
                example["noisy_copy"] = noisy
        return encoded

    inputs = {
        "model": model,
        "args": arguments,
        "train_dataset": examples(progress("Adding noise", islice(_lessons(plan, rows, background), count), count)),
        "eval_dataset": examples(plan.held) or None,
        "data_collator": Collator(tokenizer.pad_token_id, config.has_intents),
        "optimizer_cls_and_kwargs": running.optimizer_for(model, arguments),
    }
    if recipe.noise_aware:
        inputs["compute_loss_func"] = NoiseAwareLoss(
            recipe.noise_aware, recipe.noise_aware_weight, arguments.gradient_accumulation_steps
        )
    return inputs


def fine_tune(plan: Plan, trainer: Trainer, description: str) -> EncoderWithHead:
    arguments, config = trainer.args, trainer.model.config
    settings = (plan.recipe, arguments.max_steps, arguments.learning_rate, arguments.seed, arguments.world_size)
    job = (settings, config.id2label, config.slot_names, trainer.train_dataset)
    running.run(trainer, hashlib.sha256(repr(job).encode()).hexdigest(), description)
    return trainer.accelerator.unwrap_model(trainer.model, keep_fp32_wrapper=False)
