"""One model learning from one set of rows: noise, encode, Trainer, n-grams, and then calibration."""

import hashlib
from collections.abc import Sequence
from itertools import islice
from typing import Any

from transformers import Trainer, TrainingArguments

from embrace_bert.evaluation.metrics import score
from embrace_bert.progress import progress
from embrace_bert.serving.torch_backend import predictor_for
from embrace_bert.training import running
from embrace_bert.training.calibration import Scales, apply_scales, find_scales
from embrace_bert.training.encoding import Collator, Example, encode
from embrace_bert.training.ngram_fitting import add_ngrams
from embrace_bert.training.noise_aware import NoiseAwareLoss, twins
from embrace_bert.training.recipe import Recipe
from embrace_bert.training.views import Views
from perturbation_aug.errors import UserError
from perturbation_aug.utterance import Row

Scores = dict[str, dict[str, float]]

MORE_FOR_NGRAMS = 80_000


class Fitting:
    def __init__(self, model: Any, tokenizer: Any, rows: list[Row], recipe: Recipe) -> None:
        self.model, self._tokenizer, self._rows, self._recipe = model, tokenizer, rows, recipe
        self._noise = "none" if recipe.noise == "pssat" else recipe.noise  # PSSAT's rows are among `rows` already
        self._views = Views(rows, self._noise, recipe.seed)
        self._examples: list[Example] = []

    def trainer_inputs(self, arguments: TrainingArguments, held: Sequence[Row] = ()) -> dict[str, Any]:
        """All the noisy rows of the run are made now, so that a resumed run sees the same ones."""
        recipe, has_intents = self._recipe, hasattr(self.model, "classifier")
        if arguments.label_smoothing_factor and has_intents and self.model.config.slot_names:
            raise UserError("with label smoothing the Trainer would leave out the loss of the slots.\n  Turn it off.")
        per_step = arguments.train_batch_size * arguments.gradient_accumulation_steps * arguments.world_size
        if arguments.max_steps <= 0:
            arguments.max_steps = max(round(arguments.num_train_epochs * len(self._rows) / per_step), 1)
        count = arguments.max_steps * per_step
        self._examples = self._for_trainer(
            list(progress("Adding noise", islice(self._views.passes(self._rows), count), count))
        )
        inputs = {
            "model": self.model,
            "args": arguments,
            "train_dataset": self._examples,
            "eval_dataset": self._for_trainer(held) or None,
            "data_collator": Collator(self._tokenizer.pad_token_id, has_intents),
            "optimizer_cls_and_kwargs": running.optimizer_for(self.model, arguments),
        }
        if recipe.noise_aware:
            inputs["compute_loss_func"] = NoiseAwareLoss(
                recipe.noise_aware, recipe.noise_aware_weight, arguments.gradient_accumulation_steps
            )
        return inputs

    def fit(self, trainer: Trainer, description: str) -> None:
        arguments, config = trainer.args, self.model.config
        job = (
            self._recipe,
            arguments.max_steps,
            arguments.learning_rate,
            arguments.world_size,
            config.id2label,
            config.slot_names,
            self._examples,
        )
        running.run(trainer, hashlib.sha256(repr(job).encode()).hexdigest(), description)
        self.model = trainer.accelerator.unwrap_model(self.model, keep_fp32_wrapper=False)
        if self._recipe.variant is None and hasattr(self.model, "classifier"):
            # An n-gram model is cheap to fit, and goes on gaining from new noise long after the encoder's run.
            more = self._views.more(self._rows, min(2 * len(self._examples), MORE_FOR_NGRAMS))
            rows = [*self._rows, *progress("Adding noise", more)]
            add_ngrams(self.model, self._tokenizer, self._encode(rows) + self._examples)

    def calibrate(self, held: list[Row]) -> tuple[Scales, Scores]:
        """Scale the logits to suit noisy copies of rows that the model has not seen, and score it on those."""
        noisy = list(islice(self._views.passes(held), min(10 * len(held), 1500)))
        scales = find_scales(self.model, self._encode(noisy), len(held))
        apply_scales(self.model, scales)
        predictor = predictor_for(self.model, self._tokenizer)
        conditions = {"as_given": held} | ({} if self._noise == "none" else {"noisy": noisy})
        return scales, {name: score(rows, predictor.answer(rows)) for name, rows in conditions.items()}

    def _encode(self, rows: Sequence[Row]) -> list[Example]:
        return encode(rows, self._tokenizer, self.model.config)

    def _for_trainer(self, rows: Sequence[Row]) -> list[Example]:
        examples = self._encode(rows)
        if self._recipe.noise_aware:
            for example, twin in zip(examples, self._encode(twins(rows, self._recipe.seed)), strict=True):
                example["twin"] = twin
        return examples
