"""The steps from rows to a trained model: noise, encode, Trainer, n-grams, calibration."""

import hashlib
from collections.abc import Sequence
from copy import copy
from itertools import islice

from transformers import PreTrainedTokenizerBase, Trainer, TrainingArguments

from embrace_bert.checkpoint.record import Scores
from embrace_bert.inference.torch_backend import predictor_for
from embrace_bert.metrics.scoring import score
from embrace_bert.models.modeling import EncoderWithHead
from embrace_bert.progress import progress
from embrace_bert.training import running
from embrace_bert.training.calibration import Scales, apply_scales, find_scales
from embrace_bert.training.encoding import Collator, Example, encode
from embrace_bert.training.knowledge import knowledge_of
from embrace_bert.training.ngram_fitting import with_ngrams
from embrace_bert.training.noise_aware import NoiseAwareLoss, noisy_copies
from embrace_bert.training.noising import TrainingNoise
from embrace_bert.training.plan import Plan
from perturbation_aug.errors import UserError
from perturbation_aug.rows import Row

MORE_FOR_NGRAMS = 80_000


def training_rows(plan: Plan) -> list[Row]:
    return [*(plan.rows if plan.learns_all else plan.kept), *plan.generated]


def training_noise(plan: Plan) -> TrainingNoise:
    name = "none" if plan.recipe.noise == "pssat" else plan.recipe.noise  # PSSAT's rows are in the plan already
    return TrainingNoise(training_rows(plan), name, plan.recipe.seed, plan.language, plan.values)


def trainer_inputs(
    plan: Plan, model: EncoderWithHead, tokenizer: PreTrainedTokenizerBase, arguments: TrainingArguments
) -> running.Keywords:
    """All the noisy rows of the run are made now, so that a resumed run sees the same ones."""
    recipe, config, rows = plan.recipe, model.config, training_rows(plan)
    if arguments.label_smoothing_factor and config.has_intents and config.slot_names:
        raise UserError("with label smoothing the Trainer would leave out the loss of the slots.\n  Turn it off.")
    per_step = arguments.train_batch_size * arguments.gradient_accumulation_steps * arguments.world_size
    if arguments.max_steps <= 0:
        arguments = copy(arguments)
        arguments.max_steps = max(round(arguments.num_train_epochs * len(rows) / per_step), 1)
    count = arguments.max_steps * per_step

    def examples(rows: Sequence[Row]) -> list[Example]:
        encoded = encode(rows, tokenizer, config)
        if recipe.noise_aware:
            for example, noisy in zip(encoded, encode(noisy_copies(rows, recipe.seed), tokenizer, config), strict=True):
                example["noisy_copy"] = noisy
        return encoded

    inputs = {
        "model": model,
        "args": arguments,
        "train_dataset": examples(
            list(progress("Adding noise", islice(training_noise(plan).passes(rows), count), count))
        ),
        "eval_dataset": None if plan.learns_all else examples(plan.held) or None,
        "data_collator": Collator(tokenizer.pad_token_id, config.has_intents),
        "optimizer_cls_and_kwargs": running.optimizer_for(model, arguments),
    }
    if recipe.noise_aware:
        inputs["compute_loss_func"] = NoiseAwareLoss(
            recipe.noise_aware, recipe.noise_aware_weight, arguments.gradient_accumulation_steps
        )
    return inputs


def fine_tune(plan: Plan, trainer: Trainer, tokenizer: PreTrainedTokenizerBase, description: str) -> EncoderWithHead:
    arguments, config, examples = trainer.args, trainer.model.config, trainer.train_dataset
    job = (
        plan.recipe,
        arguments.max_steps,
        arguments.learning_rate,
        arguments.world_size,
        config.id2label,
        config.slot_names,
        examples,
    )
    running.run(trainer, hashlib.sha256(repr(job).encode()).hexdigest(), description)
    model = trainer.accelerator.unwrap_model(trainer.model, keep_fp32_wrapper=False)
    if plan.recipe.variant is not None or not config.has_intents:
        return model
    # An n-gram model is cheap to fit, and goes on gaining from new noise long after the encoder's run.
    rows = training_rows(plan)
    more = training_noise(plan).more(rows, min(2 * len(examples), MORE_FOR_NGRAMS))
    return with_ngrams(model, tokenizer, encode([*rows, *progress("Adding noise", more)], tokenizer, config) + examples)


def calibrate(plan: Plan, model: EncoderWithHead, tokenizer: PreTrainedTokenizerBase) -> tuple[Scales, Scores]:
    """Scale the logits to suit noisy copies of the held-out rows, and score the model on those."""
    noisy = list(islice(training_noise(plan).passes(plan.held), min(10 * len(plan.held), 1500)))
    scales = find_scales(model, encode(noisy, tokenizer, model.config), len(plan.held))
    apply_scales(model, scales)
    predictor = predictor_for(model, tokenizer, knowledge_of(plan))
    conditions = {"as_given": plan.held} | ({} if plan.recipe.noise in ("none", "pssat") else {"noisy": noisy})
    return scales, {name: score(rows, predictor.answer(rows)) for name, rows in conditions.items()}
