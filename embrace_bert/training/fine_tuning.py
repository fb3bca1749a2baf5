"""What the stock Trainer is given: arguments that suit the data, and all the noisy rows of a run."""

import hashlib
import math
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from copy import copy
from itertools import islice

from transformers import PreTrainedTokenizerBase, Trainer, TrainingArguments

from embrace_bert.models.modeling import EncoderWithHead
from embrace_bert.progress import progress
from embrace_bert.training import running
from embrace_bert.training.background import Background
from embrace_bert.training.curriculum import batch_size_of, counts_of, learning_rate_of, lessons
from embrace_bert.training.encoding import Collator, Example, encode, encode_lessons
from embrace_bert.training.lessons import Lesson
from embrace_bert.training.noise_aware import NoiseAwareLoss, noisy_copies
from embrace_bert.training.plan import Plan
from embrace_bert.training.token_sampling import sampling_tokens
from embrace_core.errors import UserError
from embrace_core.rows import Row


def default_arguments(plan: Plan, model: EncoderWithHead) -> running.Keywords:
    recipe, batch_size = plan.recipe, batch_size_of(plan)
    return running.machine_arguments(recipe.device) | {
        "max_steps": recipe.steps or math.ceil(sum(counts_of(plan)) / batch_size),
        "per_device_train_batch_size": batch_size,
        "learning_rate": learning_rate_of(plan, model.config.encoder_config.hidden_size),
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
    run: int = 0,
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

    def examples(given: Iterable[Lesson]) -> list[Example]:
        encoded = encode_lessons(given := list(given), tokenizer, config)
        if recipe.noise_aware:
            rows = [lesson.row for lesson in given]
            for example, noisy in zip(encoded, encode(noisy_copies(rows, recipe.seed), tokenizer, config), strict=True):
                example["noisy_copy"] = noisy
        return encoded

    inputs = {
        "model": model,
        "args": arguments,
        "train_dataset": examples(progress("Adding noise", islice(lessons(plan, rows, background, run), count), count)),
        "eval_dataset": examples(map(Lesson.of, plan.held)) or None,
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
    # A GPU would wait for each draw, and bf16 kernels are built anew for each number of tokens.
    samples = plan.recipe.is_default and arguments.device.type == "cpu" and arguments.mixed_precision == "no"
    with sampling_tokens(trainer.model.encoder) if samples else nullcontext():
        running.run(trainer, hashlib.sha256(repr(job).encode()).hexdigest(), description)
    return trainer.accelerator.unwrap_model(trainer.model, keep_fp32_wrapper=False)
