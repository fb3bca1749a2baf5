"""From a plan and a Trainer to a finished model: fine-tune, fit n-grams, calibrate, and learn the held-out rows."""

from collections.abc import Sequence
from copy import copy
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from transformers import PreTrainedTokenizerBase, Trainer, TrainingArguments

from embrace_bert.checkpoint.record import Scores
from embrace_bert.inference.torch_backend import TorchBackend, predictor_for
from embrace_bert.metrics.scoring import score
from embrace_bert.models.modeling import EncoderWithHead
from embrace_bert.progress import progress
from embrace_bert.training.calibration import Scales, assemble, find_scales
from embrace_bert.training.encoding import Collator, Example, encode
from embrace_bert.training.fine_tuning import default_arguments, fine_tune, noise_for, trainer_inputs
from embrace_bert.training.knowledge import knowledge_of
from embrace_bert.training.ngram_fitting import FittedNgrams, fit_ngrams, token_tables
from embrace_bert.training.plan import Plan
from embrace_bert.training.stopping import StopWhenStale
from embrace_bert.training.warm_start import fit_classifier
from embrace_bert.understanding.knowledge import Knowledge
from perturbation_aug.rows import Row

# An n-gram model is cheap to fit, and goes on gaining from new noise long after the encoder's run.
NGRAM_ROWS, LEAST_NGRAM_COPIES, MOST_NGRAM_COPIES, MOST_NGRAM_ROWS = 6000, 5, 40, 70_000
VALIDATION_COPIES, MOST_VALIDATION_ROWS = 10, 1000
LAST_RUN_SHARE = 0.25  # of the steps, for learning the held-out rows of small data
HELD_OUT_REPEATS = 3  # in that run, to make up for the passes that they missed


class Trained(NamedTuple):
    model: EncoderWithHead
    knowledge: Knowledge
    validation: Scores


def is_default_model(plan: Plan, model: EncoderWithHead) -> bool:
    return plan.recipe.variant is None and model.config.has_intents


def first_inputs(
    plan: Plan, model: EncoderWithHead, tokenizer: PreTrainedTokenizerBase, arguments: TrainingArguments
) -> dict[str, object]:
    rows = [*plan.kept, *plan.generated]
    if is_default_model(plan, model):
        fit_classifier(model.to(arguments.device), tokenizer, plan.kept)
    return trainer_inputs(plan, rows, model, tokenizer, arguments)


def _ngram_examples(
    plan: Plan, rows: Sequence[Row], model: EncoderWithHead, tokenizer: PreTrainedTokenizerBase
) -> list[Example]:
    copies = min(
        max(NGRAM_ROWS // len(plan.rows), LEAST_NGRAM_COPIES), MOST_NGRAM_COPIES, MOST_NGRAM_ROWS // len(plan.rows)
    )
    noisy = progress("Adding noise", noise_for(plan, rows).more(rows, copies), copies * len(rows))
    return encode(rows, tokenizer, model.config, with_tags=False) + encode(
        noisy, tokenizer, model.config, with_tags=False
    )


def _learn_held_out(
    plan: Plan, model: EncoderWithHead, tokenizer: PreTrainedTokenizerBase, first: TrainingArguments
) -> EncoderWithHead:
    arguments = copy(first)
    arguments.max_steps = max(round(first.max_steps * LAST_RUN_SHARE), 1)
    arguments.learning_rate = first.learning_rate / 2
    arguments.output_dir = str(Path(first.output_dir) / "held-out")
    arguments.save_strategy, arguments.resume_from_checkpoint = "no", None
    if is_default_model(plan, model):
        fit_classifier(model, tokenizer, plan.rows)
    rows = [*plan.kept, *plan.generated, *plan.held * HELD_OUT_REPEATS]
    return fine_tune(
        plan, Trainer(**trainer_inputs(plan, rows, model, tokenizer, arguments)), "Learning the held-out rows"
    )


def _calibrate(plan: Plan, model: EncoderWithHead, ngrams: FittedNgrams | None, examples: list[Example]) -> Scales:
    sequences = [example["input_ids"] for example in examples]
    margins = None if ngrams is None else ngrams.margins(sequences)
    return find_scales(TorchBackend(model)(sequences), margins, examples, len(plan.held))


def train_model(plan: Plan, trainer: Trainer, tokenizer: PreTrainedTokenizerBase) -> Trained:
    """`trainer` was built from `first_inputs`. Unless the user chose its steps, it may stop before their end."""
    model, config, knowledge = trainer.model, trainer.model.config, knowledge_of(plan)
    count = min(VALIDATION_COPIES * len(plan.held), MOST_VALIDATION_ROWS)
    noisy = list(islice(noise_for(plan, plan.held).passes(plan.held), count))
    held_out = encode(noisy, tokenizer, config)
    if held_out and plan.recipe.steps is None and trainer.args.max_steps == default_arguments(plan, model)["max_steps"]:
        trainer.add_callback(StopWhenStale(model, held_out, Collator(tokenizer.pad_token_id, config.has_intents)))
    model = fine_tune(plan, trainer, "Training")

    ngrams, seen = None, []
    if is_default_model(plan, model) and config.num_labels > 1:
        tables = token_tables(tokenizer, config.encoder_config.vocab_size, plan.language)
        seen = (
            _ngram_examples(plan, [*plan.kept, *plan.generated], model, tokenizer)
            + trainer.train_dataset[: MOST_NGRAM_ROWS // 3]
        )
        ngrams = fit_ngrams(seen, config, tables)
    if not plan.held:
        return Trained(assemble(model, ngrams, Scales()), knowledge, {})

    scales = _calibrate(plan, model, ngrams, encode(plan.held, tokenizer, config) + held_out)
    predictor = predictor_for(assemble(model, ngrams, scales), tokenizer, knowledge)
    conditions = {"as_given": plan.held} | ({} if plan.noise == "none" else {"noisy": noisy})
    validation = {name: score(rows, predictor.answer(rows)) for name, rows in conditions.items()}
    if plan.learns_all:
        model = _learn_held_out(plan, model, tokenizer, trainer.args)
        if ngrams is not None:
            ngrams = fit_ngrams(seen + _ngram_examples(plan, plan.held, model, tokenizer), config, tables)
    return Trained(assemble(model, ngrams, scales), knowledge, validation)
