"""From data to a checkpoint. torch is imported only after the plan is made, so that mistakes are reported at once."""

import os
import shutil
from contextlib import nullcontext
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from dataset_scripts.locking import only_writer
from dataset_scripts.outputs import check_folder
from dataset_scripts.overwriting import refuse_overwriting
from dataset_scripts.sources import Data, Source
from dataset_scripts.values import read_values
from embrace_bert.quiet import share_the_processor
from embrace_bert.training.plan import Plan, make_plan
from embrace_bert.training.recipe import Recipe
from embrace_bert.workflows.pssat import pssat_rows
from embrace_core.errors import UserError
from embrace_core.rows import Json, Record
from perturbation_aug.noise.presets import after_pssat
from perturbation_aug.pretrained import model_folder

if TYPE_CHECKING:
    from transformers import Trainer, TrainingArguments


HOME_ASSISTANT = "home-assistant"


def _plan_for(source: Source, recipe: Recipe) -> Plan:
    """As with a corpus, data of that name on disk goes first."""
    if source.name != HOME_ASSISTANT or source.is_on_disk():
        if recipe.custom_sentences:
            raise UserError(f"--custom-sentences belongs to `train {HOME_ASSISTANT}`.\n  Leave it out.")
        return make_plan(source, recipe)
    from embrace_bert.home_assistant.lessons.data import agent_data

    code, custom = recipe.language or "en", Path(recipe.custom_sentences) if recipe.custom_sentences else None
    rows, values, kept = agent_data(code, custom, read_values(recipe.values or {}), recipe.seed)
    plan = make_plan(Source(rows), replace(recipe, values=values, language=code))
    return replace(plan, data_name=HOME_ASSISTANT, agent=kept._asdict())


class TrainingJob:
    """The parts of one run, for those who build the `Trainer` themselves, as `examples/train.py` does.

    `settings` are those of `train`. Call `arguments`, `trainer_inputs` and `run`, in that order.
    """

    def __init__(self, data: Data, output: str | Path, **settings: Json) -> None:
        recipe, source, self._output = Recipe.of(settings), Source.of(data), Path(output)
        refuse_overwriting(
            [source, recipe.values, recipe.noise, recipe.encoder, recipe.checkpoint, recipe.custom_sentences], [output]
        )
        check_folder(self._output, "checkpoint")
        self._plan = plan = _plan_for(source, recipe)
        encoder = model_folder(plan.encoder)
        share_the_processor()
        from embrace_bert.training.building import new_model

        self.model, self.tokenizer = new_model(plan, encoder)
        if after_pssat(recipe.noise):
            alike = partial(train, device=recipe.device, language=recipe.language)
            generated = pssat_rows(plan.kept, recipe.checkpoint, recipe.filter, recipe.encoder, 2, recipe.seed, alike)
            self._plan = replace(plan, generated=tuple(generated))

    def arguments(self, **changes: Json) -> Record:
        """The keywords for `TrainingArguments` that suit this data and machine, with `changes` over them."""
        from embrace_bert.training import fine_tuning, resuming

        ours = fine_tuning.default_arguments(self._plan, self.model)
        if "num_train_epochs" in changes:
            ours["max_steps"] = -1
        if changes.get("fp16"):
            ours["bf16"] = False
        return ours | changes | {"output_dir": str(resuming.work_folder(self._output))}

    def trainer_inputs(self, arguments: "TrainingArguments") -> Record:
        """The keywords for `Trainer`."""
        from embrace_bert.training.steps import Steps

        inputs, self._background = Steps(self._plan, self.tokenizer).start(self.model, arguments)
        return inputs

    def run(self, trainer: "Trainer") -> Record:
        """Train, resuming a run that was killed; calibrate; and save. Gives the record that the card is made from.

        If the Trainer evaluates, the held-out rows stay out even of small data.
        """
        with only_writer(self._output, reentrant=True) if trainer.args.should_save else nullcontext():
            return self._run(trainer)

    def _run(self, trainer: "Trainer") -> Record:
        from embrace_bert.training.saving import record_of, save
        from embrace_bert.training.steps import Steps

        plan = self._plan if trainer.args.eval_strategy == "no" else replace(self._plan, learns_all=False)
        trained = Steps(plan, self.tokenizer).finish(trainer, self._background)
        self.model, record = trained.model, record_of(plan, trainer, trained.validation)
        trainer.accelerator.wait_for_everyone()
        if trainer.args.should_save:
            save(plan, trained, self.tokenizer, record, self._output)
            shutil.rmtree(trainer.args.output_dir, ignore_errors=True)
        trainer.accelerator.wait_for_everyone()
        return asdict(record)


def train(data: Data, output: str | Path, **settings: Json) -> Record:
    """Train a model on `data` and save it in the folder `output`. Gives the run's record, with its validation scores.

    `settings` are the flags of the `train` command: `values`, `language`, `noise`, `effort`, `encoder`, `variant`,
    `seed`, `steps`, `batch_size`, `learning_rate`, `max_tokens`, `validate`, `device`, `bilstm`, `noise_aware`,
    `noise_aware_weight`, `checkpoint`, `filter`, `out_of_scope_label`, `quote_examples` and `custom_sentences`.
    To name columns or a split, give a `Source`.
    """
    is_first_process = os.environ.get("RANK", "0") == "0"
    with only_writer(Path(output), reentrant=True) if is_first_process else nullcontext():
        job = TrainingJob(data, output, **settings)
        from transformers import Trainer, TrainingArguments

        from embrace_bert.training.running import on_one_device

        arguments = on_one_device(TrainingArguments(**job.arguments(disable_tqdm=True)))
        return job.run(Trainer(**job.trainer_inputs(arguments)))
