"""Run a stock Trainer: arguments that suit the machine, and one progress bar."""

import logging
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainerControl, TrainerState, TrainingArguments

from embrace_bert.progress import progress
from embrace_bert.training import resuming
from embrace_core.errors import UserError
from perturbation_aug.pretrained import quiet_transformers

# Keywords for one of the classes of transformers.
Keywords = dict[str, Any]

HEAD_RATE = 20

logger = logging.getLogger(__name__)


def _device(wanted: str | None) -> str:
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if wanted and not present[wanted]:
        raise UserError(f"torch finds no {wanted} device on this machine.\n  Use --device cpu, or leave it out.")
    return wanted or next(name for name in present if present[name])


def _has_bf16(device: str) -> bool:
    """Elsewhere bf16 is emulated, and far slower than fp32."""
    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device == "cpu" and torch.cpu._is_avx512_bf16_supported()


def on_one_device(arguments: TrainingArguments) -> TrainingArguments:
    """In one process, the Trainer would use all GPUs and multiply the batch. It has no public switch for that."""
    arguments._n_gpu = min(arguments.n_gpu, 1)
    return arguments


def machine_arguments(wanted_device: str | None = None) -> Keywords:
    """The `TrainingArguments` that all our runs share."""
    device = _device(wanted_device)
    return {
        "use_cpu": device == "cpu",
        "bf16": _has_bf16(device),
        "average_tokens_across_devices": False,  # our losses are means, which it would multiply by the devices
        "optim": "adamw_torch_fused",
        "train_sampling_strategy": "group_by_length",
        "warmup_steps": 0.1,
        "weight_decay": 0.01,
        "save_steps": 200,
        "save_total_limit": 2,
        "logging_steps": 50,
        "remove_unused_columns": False,
        "dataloader_pin_memory": device == "cuda",
        "ddp_find_unused_parameters": False,
        "report_to": "none",
    }


class _Bar(TrainerCallback):
    def __init__(self, description: str) -> None:
        self.description = description
        self.bar: tqdm | None = None

    def on_step_end(
        self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **kwargs: object
    ) -> None:
        if state.is_world_process_zero:
            if self.bar is None:
                self.bar = progress(self.description, total=state.max_steps - state.global_step + 1, unit="step")
            self.bar.update()


def optimizer_for(model: torch.nn.Module, arguments: TrainingArguments) -> tuple[type, Keywords]:
    """The optimizer that the arguments name. The output layers start from nothing, so they learn faster."""
    groups: dict[tuple[bool, bool], list[torch.nn.Parameter]] = {}
    for name, parameter in model.named_parameters():
        if parameter.requires_grad:
            groups.setdefault(
                (
                    name.startswith(("classifier", "slot_classifier", "role_classifier", "scope", "bilstm")),
                    parameter.ndim > 1,
                ),
                [],
            ).append(parameter)
    optimizer, settings = Trainer.get_optimizer_cls_and_kwargs(arguments, model)
    return optimizer, settings | {
        "params": [
            {
                "params": members,
                "lr": arguments.learning_rate * (HEAD_RATE if head else 1),
                "weight_decay": arguments.weight_decay * decays,
            }
            for (head, decays), members in groups.items()
        ]
    }


def run(trainer: Trainer, job: str, description: str) -> None:
    """Train, going on from the last whole checkpoint that the same job left in the Trainer's folder."""
    folder = Path(trainer.args.output_dir)
    with trainer.args.main_process_first(local=False):
        resuming.check_is_ours(folder)
        if trainer.args.should_save:
            resuming.prepare(folder, job)
    checkpoint = trainer.args.resume_from_checkpoint or next(iter(resuming.checkpoints(folder)), None)
    if checkpoint:
        logger.info("Resuming from %s.", checkpoint)
    bar = _Bar(description)
    trainer.add_callback(resuming.Seal(job))
    if trainer.pop_callback(PrinterCallback):  # it is there with disable_tqdm, in place of the stock bar
        trainer.add_callback(bar)
    try:
        with quiet_transformers():
            trainer.train(resume_from_checkpoint=str(checkpoint) if checkpoint else None)
    except BaseException:
        if trainer.args.should_save and not resuming.has_progress(folder):
            resuming.discard(folder)
        raise
    finally:
        if bar.bar is not None:
            bar.bar.close()
