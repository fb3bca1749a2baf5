"""From data to a checkpoint: read, split, fit, calibrate, save."""

import shutil
from dataclasses import asdict, replace
from pathlib import Path

from transformers import Trainer, TrainingArguments

from dataset_scripts.outputs import check_folder
from dataset_scripts.sources import Data, Source
from embrace_bert.checkpoint.record import Scores
from embrace_bert.training import fine_tuning, running
from embrace_bert.training.building import new_model
from embrace_bert.training.calibration import apply_scales
from embrace_bert.training.knowledge import knowledge_of
from embrace_bert.training.plan import Plan, make_plan
from embrace_bert.training.recipe import Recipe
from embrace_bert.training.saving import record_of, save
from embrace_bert.workflows.pssat import pssat_rows
from perturbation_aug.rows import Json, Record


class TrainingJob:
    """The parts of one run, for those who build the `Trainer` themselves, as `examples/train.py` does.

    `settings` are those of `train`. Call `arguments`, `trainer_inputs` and `run`, in that order.
    """

    def __init__(self, data: Data, output: str | Path, **settings: Json) -> None:
        recipe, source, self._output = Recipe.of(settings), Source.of(data), Path(output)
        source.refuse_as_output(self._output)
        check_folder(self._output, "checkpoint")
        self._plan = plan = make_plan(source, recipe)
        self.model, self.tokenizer = new_model(plan.rows, recipe)
        if recipe.noise == "pssat":
            generated = pssat_rows(plan.kept, recipe.checkpoint, recipe.filter, recipe.encoder, 2, recipe.seed, train)
            self._plan = replace(plan, generated=tuple(generated))

    def arguments(self, **changes: Json) -> running.Keywords:
        """The keywords for `TrainingArguments` that suit this data and machine, with `changes` over them."""
        plan, recipe, config = self._plan, self._plan.recipe, self.model.config
        distinct = len({row["text"] for row in (plan.rows if plan.learns_all else plan.kept)})
        steps = recipe.steps_for(distinct, config.num_labels, bool(config.slot_names))
        ours = {
            "max_steps": -1 if "num_train_epochs" in changes else steps,
            "per_device_train_batch_size": recipe.batch_size_for(distinct),
            "learning_rate": recipe.learning_rate_for(config.encoder_config.hidden_size),
            "seed": recipe.seed,
            "label_names": ["labels"],
        }
        return running.machine_arguments() | ours | changes | {"output_dir": str(running.work_folder(self._output))}

    def trainer_inputs(self, arguments: TrainingArguments) -> running.Keywords:
        """The keywords for `Trainer`. If the arguments ask it to evaluate, rows are held out even from small data."""
        return fine_tuning.trainer_inputs(self._plan_for(arguments), self.model, self.tokenizer, arguments)

    def run(self, trainer: Trainer) -> Record:
        """Train, resuming a run that was killed; calibrate; and save. Gives the record that the card is made from."""
        plan = self._plan_for(trainer.args)
        self.model = fine_tuning.fine_tune(plan, trainer, self.tokenizer, "Training")
        record = record_of(plan, trainer.args, self._calibrate(plan, trainer.args) if plan.held else {})
        self.model.config.training_noise = record.noise
        self.model.config.training_mixes = fine_tuning.training_noise(plan).mixes
        trainer.accelerator.wait_for_everyone()
        if trainer.args.should_save:
            save(self.model, self.tokenizer, knowledge_of(plan), record, self._output)
            shutil.rmtree(trainer.args.output_dir, ignore_errors=True)
        trainer.accelerator.wait_for_everyone()
        return asdict(record)

    def _plan_for(self, arguments: TrainingArguments) -> Plan:
        return self._plan if arguments.eval_strategy == "no" else replace(self._plan, learns_all=False)

    def _calibrate(self, plan: Plan, arguments: TrainingArguments) -> Scores:
        if not plan.learns_all:
            return fine_tuning.calibrate(plan, self.model, self.tokenizer)[1]
        plan = replace(plan, learns_all=False)
        shorter = replace(
            arguments,
            max_steps=max(arguments.max_steps * 2 // 5, 1),
            output_dir=str(Path(arguments.output_dir) / "validation"),
            save_strategy="no",
            resume_from_checkpoint=None,
        )
        trainer = Trainer(**fine_tuning.trainer_inputs(plan, *new_model(plan.rows, plan.recipe), shorter))
        stand_in = fine_tuning.fine_tune(plan, trainer, self.tokenizer, "Calibrating")
        scales, scores = fine_tuning.calibrate(plan, stand_in, self.tokenizer)
        apply_scales(self.model, scales)
        return scores


def train(data: Data, output: str | Path, **settings: Json) -> Record:
    """Train a model on `data` and save it in the folder `output`. Gives the run's record, with its validation scores.

    `settings` are the flags of the `train` command: `noise`, `encoder`, `variant`, `seed`, `steps`, `batch_size`,
    `learning_rate`, `max_tokens`, `validate`, `bilstm`, `noise_aware`, `noise_aware_weight`, `checkpoint`, `filter`
    and `quote_examples`. To name columns or a split, give a `Source` as `data`.
    """
    job = TrainingJob(data, output, **settings)
    return job.run(Trainer(**job.trainer_inputs(TrainingArguments(**job.arguments(disable_tqdm=True)))))
