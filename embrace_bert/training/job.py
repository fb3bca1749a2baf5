"""From data to a checkpoint: split, noise, encode, Trainer, n-grams, calibration, card."""

import hashlib
import logging
import shutil
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path
from typing import Any

from transformers import Trainer, TrainingArguments

from dataset_scripts.outputs import check_folder, refuse_same, whole_folder
from dataset_scripts.sources import Data, Source
from embrace_bert.augmenting import pssat_rows
from embrace_bert.evaluation.metrics import score
from embrace_bert.hub.cards import model_card
from embrace_bert.progress import progress
from embrace_bert.serving.torch_backend import predictor_for
from embrace_bert.training import running
from embrace_bert.training.building import new_model
from embrace_bert.training.calibration import apply_scales, find_scales
from embrace_bert.training.encoding import Collator, Example, encode
from embrace_bert.training.ngram_fitting import add_ngrams
from embrace_bert.training.noise_aware import NoiseAwareLoss, twins
from embrace_bert.training.recipe import Recipe
from embrace_bert.training.record import RunRecord, public_name
from embrace_bert.training.splitting import hold_out
from embrace_bert.training.views import Views
from perturbation_aug.utterance import Row

# Below this many rows none can be spared: the model learns from all, and a short second run is validated in its place.
SMALL = 2000

logger = logging.getLogger(__name__)


class TrainingJob:
    """The parts of one run, for those who build the `Trainer` themselves, as `examples/train.py` does.

    `settings` are those of `train`. `model` and `tokenizer` are ready once the job is made.
    """

    def __init__(self, data: Data, output: str | Path, **settings: Any) -> None:
        self._recipe = recipe = Recipe(**settings)
        self._output, self._source = Path(output), Source.of(data)
        refuse_same(self._source.data, self._output)
        check_folder(self._output, "checkpoint")
        self._all_rows = rows = list(self._source)
        self.model, self.tokenizer = new_model(rows, recipe)
        size = (len(rows) // 5 if len(rows) < SMALL else min(len(rows) // 20, 500)) if recipe.validate else 0
        self._kept, self._held = hold_out(rows, size, recipe.seed)
        self._rows = rows if len(rows) < SMALL else self._kept
        self._views = Views(self._rows, "none" if recipe.noise == "pssat" else recipe.noise, recipe.seed)
        self._generated: list[Row] = []
        if recipe.noise == "pssat":
            self._generated = pssat_rows(self._rows, recipe.checkpoint, recipe.filter, recipe.encoder, 2, recipe.seed)
        self._examples: list[Example] = []

    def arguments(self, **changes: Any) -> dict[str, Any]:
        """The keywords for `TrainingArguments` that suit this data and machine, with `changes` over them."""
        recipe, config = self._recipe, self.model.config
        distinct = len({row["text"] for row in self._rows})
        return (
            running.machine_arguments()
            | {
                "max_steps": recipe.steps_for(distinct, config.num_labels, bool(config.slot_names)),
                "per_device_train_batch_size": recipe.batch_size_for(distinct),
                "learning_rate": recipe.learning_rate_for(config.encoder_config.hidden_size),
                "seed": recipe.seed,
                "label_names": ["labels"],
            }
            | ({"max_steps": -1} if "num_train_epochs" in changes else {})
            | changes
            | {"output_dir": str(running.work_folder(self._output))}
        )

    def trainer_inputs(self, arguments: TrainingArguments) -> dict[str, Any]:
        """The keywords for `Trainer`. An epoch is one pass over the rows, and each has its own noise."""
        recipe, rows = self._recipe, self._rows + self._generated
        per_step = arguments.train_batch_size * arguments.gradient_accumulation_steps * arguments.world_size
        if arguments.max_steps <= 0:
            arguments.max_steps = max(round(arguments.num_train_epochs * len(rows) / per_step), 1)
        count = arguments.max_steps * per_step
        views = list(progress("Adding noise", islice(self._views.passes(rows), count), count))
        self._examples = self._encode(views)
        inputs = {
            "model": self.model,
            "args": arguments,
            "train_dataset": self._examples,
            "optimizer_cls_and_kwargs": running.optimizer_for(self.model, arguments),
            "data_collator": Collator(self.tokenizer.pad_token_id, hasattr(self.model, "classifier")),
        }
        if self._held and len(self._all_rows) >= SMALL:
            inputs["eval_dataset"] = self._encode(self._held)
        if recipe.noise_aware:
            for example, twin in zip(self._examples, self._encode(twins(views, recipe.seed)), strict=True):
                example["twin"] = twin
            inputs.pop("eval_dataset", None)
            inputs["compute_loss_func"] = NoiseAwareLoss(
                recipe.noise_aware, recipe.noise_aware_weight, arguments.gradient_accumulation_steps
            )
        return inputs

    def run(self, trainer: Trainer) -> dict[str, Any]:
        """Train, resuming a run that was killed; calibrate; and save. Gives the record that the card is made from."""
        arguments = trainer.args
        self._fit(trainer, "Training")
        results: dict[str, dict[str, float]] = {}
        if self._held:
            scales, results = (self if len(self._all_rows) >= SMALL else self._stand_in(arguments))._validate(
                self._held
            )
            if len(self._all_rows) < SMALL:
                apply_scales(self.model, scales)
        record = RunRecord.of(self._source, self._all_rows, self._held, self._recipe, arguments, results)
        if arguments.should_save:
            self._save(record)
            shutil.rmtree(arguments.output_dir, ignore_errors=True)
        trainer.accelerator.wait_for_everyone()
        return asdict(record)

    def _encode(self, rows: Sequence[Row]) -> list[Example]:
        return encode(rows, self.tokenizer, self.model.config)

    def _fit(self, trainer: Trainer, description: str) -> None:
        arguments = trainer.args
        digest = hashlib.sha256(
            repr((self._recipe, arguments.max_steps, arguments.learning_rate, arguments.world_size)).encode()
        )
        digest.update(repr((self.model.config.id2label, self.model.config.slot_names, self._examples)).encode())
        running.run(trainer, digest.hexdigest(), description)
        self.model = trainer.accelerator.unwrap_model(self.model, keep_fp32_wrapper=False)
        if self._recipe.variant is None and hasattr(self.model, "classifier"):
            add_ngrams(self.model, self.tokenizer, self._encode(self._rows) + self._examples)

    def _stand_in(self, arguments: TrainingArguments) -> "TrainingJob":
        """The same job, shorter and without the validation rows."""
        job = TrainingJob.__new__(TrainingJob)
        held = {row["text"] for row in self._held}
        vars(job).update(
            vars(self),
            _rows=self._kept,
            _generated=[row for row in self._generated if self._rows[row["source"]]["text"] not in held],
        )
        job._views = Views(
            self._kept, "none" if self._recipe.noise == "pssat" else self._recipe.noise, self._recipe.seed
        )
        job.model, _ = new_model(self._all_rows, self._recipe)
        shorter = replace(
            arguments,
            max_steps=max(arguments.max_steps * 2 // 5, 1),
            output_dir=str(Path(arguments.output_dir) / "validation"),
            save_strategy="no",
            eval_strategy="no",
            resume_from_checkpoint=None,
        )
        job._fit(Trainer(**job.trainer_inputs(shorter)), "Calibrating")
        return job

    def _validate(self, rows: list[Row]) -> tuple[tuple[float, float], dict[str, dict[str, float]]]:
        noisy = list(islice(self._views.passes(rows), min(10 * len(rows), 1500)))
        scales = find_scales(self.model, self._encode(noisy), len(rows))
        apply_scales(self.model, scales)
        predictor = predictor_for(self.model, self.tokenizer)
        conditions = {"as_given": rows} | ({"noisy": noisy} if self._recipe.noise not in ("none", "pssat") else {})
        return scales, {name: score(given, predictor.answer(given)) for name, given in conditions.items()}

    def _save(self, record: RunRecord) -> None:
        self.model.config.training_noise = public_name(self._recipe.noise or "voice")
        self.tokenizer.backend_tokenizer.no_truncation()
        with whole_folder(self._output, "checkpoint") as folder:
            self.model.save_pretrained(folder)
            self.tokenizer.save_pretrained(folder)
            (folder / "training.json").write_text(record.to_json(), encoding="utf-8")
            (folder / "README.md").write_text(model_card(record, self._output.resolve().name), encoding="utf-8")


def train(data: Data, output: str | Path, **settings: Any) -> dict[str, Any]:
    """Train a model on `data` and save it in the folder `output`. Gives the run's record, with its validation scores.

    `settings` are the flags of the `train` command, such as `noise`, `encoder`, `variant` and `seed`.
    """
    job = TrainingJob(data, output, **settings)
    return job.run(Trainer(**job.trainer_inputs(TrainingArguments(**job.arguments()))))
