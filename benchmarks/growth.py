"""How time and peak memory grow with ten times the rows, each of which is different."""

from collections.abc import Callable
from itertools import chain, islice
from pathlib import Path

from benchmarks.processes import Cost, cost_of, cost_of_command
from benchmarks.store import Result
from dataset_scripts.formats import write_rows
from embrace_bert import Source, augment

# All that `train` does before its first step.
_PREPARE = """
import sys
from transformers import TrainingArguments
from embrace_bert import TrainingJob

job = TrainingJob(sys.argv[1], sys.argv[2], language="en")
job.trainer_inputs(TrainingArguments(**job.arguments()))
"""


def growth(export: Path, folder: Path) -> Result:
    """The rows are those of Snips, and then copies with typing errors. `folder` is for scratch files."""
    rows = list(Source("snips-slots"))
    copies = (row for seed in range(20) for row in augment(rows, "typing", seed=seed))
    distinct = {row["text"]: {name: row[name] for name in ("text", "label", "slots")} for row in chain(rows, copies)}
    work: dict[str, tuple[int, Callable[[Path], Cost]]] = {
        "`evaluate`": (1000, lambda data: cost_of_command("evaluate", export, data)),
        "`train`, up to its first step": (10_000, lambda data: cost_of("-c", _PREPARE, data, folder / "unused")),
        "`predict`": (1500, lambda data: cost_of_command("predict", export, "--input", data)),
        "`augment`": (4000, lambda data: cost_of_command("augment", data, "-o", folder / "out.jsonl")),
        "`convert`": (10_000, lambda data: cost_of_command("convert", data, "-o", folder / "out.csv")),
        "`check`": (10_000, lambda data: cost_of_command("check", data)),
    }

    def file_of(count: int) -> Path:
        if write_rows(islice(distinct.values(), count), path := folder / f"{count}.jsonl") < count:
            raise ValueError(f"there are fewer than {count} different rows")
        return path

    found = {}
    for name, (count, run) in work.items():
        sizes = {"tiny": count // 10, "small": count, "large": 10 * count}  # the first shows what the start costs
        found[name] = {"rows": count, **{size: run(file_of(rows))._asdict() for size, rows in sizes.items()}}
    return {"commands": found}
