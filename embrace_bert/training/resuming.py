"""The checkpoints of a run that may be stopped: which job wrote each, and whether it is whole."""

import hashlib
import json
import logging
import shutil
from pathlib import Path

from transformers import TrainerCallback, TrainerControl, TrainerState, TrainingArguments

from embrace_core.errors import UserError

_MARK, _SEAL = "job.txt", "seal.json"

logger = logging.getLogger(__name__)


def work_folder(output: Path) -> Path:
    output = output.resolve()
    return output.with_name(f"{output.name}.partial")


def discard(folder: Path) -> None:
    """Remove a Trainer's folder, and the work folder around it if nothing else is in that."""
    shutil.rmtree(folder, ignore_errors=True)
    if folder.parent.suffix == ".partial" and not any(folder.parent.iterdir()):
        folder.parent.rmdir()


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Seal(TrainerCallback):
    """Adds to each checkpoint its job and the digests of its files."""

    def __init__(self, job: str) -> None:
        self.job = job

    def on_save(self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **kwargs: object) -> None:
        if args.should_save:
            folder = Path(args.output_dir) / f"checkpoint-{state.global_step}"
            # Other processes may still be writing their own rng_state_N.pth.
            ours = [path for path in folder.iterdir() if path.is_file() and not path.name.startswith("rng_state_")]
            files = {path.name: _digest(path) for path in ours if path.name != _SEAL}
            (folder / _SEAL).write_text(json.dumps({"job": self.job, "files": files}), encoding="utf-8")


def _is_whole(checkpoint: Path, job: str) -> bool:
    try:
        seal = json.loads((checkpoint / _SEAL).read_text(encoding="utf-8"))
        return seal["job"] == job and all(_digest(checkpoint / name) == found for name, found in seal["files"].items())
    except (OSError, ValueError, LookupError, TypeError):
        return False


def checkpoints(folder: Path) -> list[Path]:
    """The latest comes first."""
    return sorted(folder.glob("checkpoint-*[0-9]"), key=lambda path: -int(path.name.rpartition("-")[2]))


def has_progress(folder: Path) -> bool:
    return any((checkpoint / _SEAL).exists() for checkpoint in checkpoints(folder))


def check_is_ours(folder: Path) -> None:
    if not (folder / _MARK).is_file() and (folder.is_file() or (folder.is_dir() and any(folder.iterdir()))):
        raise UserError(
            f"{folder} is needed for checkpoints, but holds other files.\n  Move it, or choose another output."
        )


def prepare(folder: Path, job: str) -> None:
    """Afterwards the latest checkpoint in the folder, if there is one, is whole and this job's."""
    mark = folder / _MARK
    if not mark.is_file() or mark.read_bytes() != job.encode():
        if checkpoints(folder):
            logger.warning("%s is from a run with other data or settings, so it is deleted. Starting anew.", folder)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        mark.write_text(job)
    for checkpoint in checkpoints(folder):
        if _is_whole(checkpoint, job):
            return
        shutil.rmtree(checkpoint)
        then = "Trying the one before" if checkpoints(folder) else "Starting again"
        logger.warning("%s is damaged, unfinished or another run's. %s.", checkpoint, then)
