"""From data to a checkpoint: read, split, fit, calibrate, save."""

import shutil
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from transformers import Trainer, TrainingArguments

from dataset_scripts.outputs import check_folder, whole_folder
from dataset_scripts.sources import Data, Source
from embrace_bert.augmenting import pssat_rows
from embrace_bert.hub.cards import model_card
from embrace_bert.training import running
from embrace_bert.training.building import new_model
from embrace_bert.training.calibration import apply_scales
from embrace_bert.training.fitting import Fitting, Scores
from embrace_bert.training.recipe import Recipe
from embrace_bert.training.record import RunRecord
from embrace_bert.training.splitting import hold_out
from perturbation_aug.pretrained import quiet_transformers
from perturbation_aug.utterance import Row

# Below this many rows none can be spared: the model learns from all, and a short second run is validated for it.
SMALL = 2000


class TrainingJob:
    """The parts of one run, for those who build the `Trainer` themselves, as `examples/train.py` does.

    `settings` are those of `train`. Call `arguments`, `trainer_inputs` and `run`, in that order.
    """

    def __init__(self, data: Data, output: str | Path, **settings: Any) -> None:
        self._recipe = recipe = Recipe.of(settings)
        self._output, self._source = Path(output), Source.of(data)
        self._source.refuse_as_output(self._output)
        check_folder(self._output, "checkpoint")
        self._rows = rows = list(self._source)
        self.model, self.tokenizer = new_model(rows, recipe)
        self._learns_all = len(rows) < SMALL
        size = len(rows) // 5 if self._learns_all else min(len(rows) // 20, 500)
        self._kept, self._held = hold_out(rows, size * recipe.validate, recipe.seed)
        self._generated: list[Row] = []
        if recipe.noise == "pssat":
            self._generated = pssat_rows(self._kept, recipe.checkpoint, recipe.filter, recipe.encoder, 2, recipe.seed)

    def arguments(self, **changes: Any) -> dict[str, Any]:
        """The keywords for `TrainingArguments` that suit this data and machine, with `changes` over them."""
        recipe, config = self._recipe, self.model.config
        distinct = len({row["text"] for row in (self._rows if self._learns_all else self._kept)})
        steps = recipe.steps_for(distinct, config.num_labels, bool(config.slot_names))
        ours = {
            "max_steps": -1 if "num_train_epochs" in changes else steps,
            "per_device_train_batch_size": recipe.batch_size_for(distinct),
            "learning_rate": recipe.learning_rate_for(config.encoder_config.hidden_size),
            "seed": recipe.seed,
            "label_names": ["labels"],
        }
        return running.machine_arguments() | ours | changes | {"output_dir": str(running.work_folder(self._output))}

    def trainer_inputs(self, arguments: TrainingArguments) -> dict[str, Any]:
        """The keywords for `Trainer`. If the arguments ask it to evaluate, rows are held out even from small data."""
        self._learns_all &= arguments.eval_strategy == "no"
        rows, held = (self._rows, []) if self._learns_all else (self._kept, self._held)
        self._fitting = Fitting(self.model, self.tokenizer, rows + self._generated, self._recipe)
        return self._fitting.trainer_inputs(arguments, held)

    def run(self, trainer: Trainer) -> dict[str, Any]:
        """Train, resuming a run that was killed; calibrate; and save. Gives the record that the card is made from."""
        self._fitting.fit(trainer, "Training")
        scores = self._calibrate(trainer.args) if self._held else {}
        record = RunRecord.of(
            self._source, self._rows, self._held, self._learns_all, self._recipe, trainer.args, scores
        )
        trainer.accelerator.wait_for_everyone()
        if trainer.args.should_save:
            self._save(record)
            shutil.rmtree(trainer.args.output_dir, ignore_errors=True)
        trainer.accelerator.wait_for_everyone()
        return asdict(record)

    def _calibrate(self, arguments: TrainingArguments) -> Scores:
        if not self._learns_all:
            return self._fitting.calibrate(self._held)[1]
        stand_in = Fitting(*new_model(self._rows, self._recipe), self._kept + self._generated, self._recipe)
        shorter = replace(
            arguments,
            max_steps=max(arguments.max_steps * 2 // 5, 1),
            output_dir=str(Path(arguments.output_dir) / "validation"),
            save_strategy="no",
            resume_from_checkpoint=None,
        )
        stand_in.fit(Trainer(**stand_in.trainer_inputs(shorter)), "Calibrating")
        scales, scores = stand_in.calibrate(self._held)
        apply_scales(self.model, scales)
        return scores

    def _save(self, record: RunRecord) -> None:
        self.model.config.training_noise = record.noise
        self.tokenizer.backend_tokenizer.no_truncation()
        with whole_folder(self._output, "checkpoint") as folder, quiet_transformers():
            self.model.save_pretrained(folder)
            self.tokenizer.save_pretrained(folder)
            (folder / "training.json").write_text(record.to_json(), encoding="utf-8")
            (folder / "README.md").write_text(model_card(record, self._output.resolve().name), encoding="utf-8")


def train(data: Data, output: str | Path, **settings: Any) -> dict[str, Any]:
    """Train a model on `data` and save it in the folder `output`. Gives the run's record, with its validation scores.

    `settings` are the flags of the `train` command: `noise`, `encoder`, `variant`, `seed`, `steps`, `batch_size`,
    `learning_rate`, `max_tokens`, `validate`, `bilstm`, `noise_aware`, `noise_aware_weight`, `checkpoint`, `filter`
    and `quote_examples`. To name columns or a split, give a `Source` as `data`.
    """
    job = TrainingJob(data, output, **settings)
    return job.run(Trainer(**job.trainer_inputs(TrainingArguments(**job.arguments(disable_tqdm=True)))))
