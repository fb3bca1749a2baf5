"""Time whole programs, each in a process of its own."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import torch

from benchmarks.store import ROOT, Result

# A child's peak memory starts from its parent's, so a small process stands between us and the program.
_WATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def on_one_core() -> None:
    """For this process and those that it starts. Some libraries have threads that no variable turns off."""
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    torch.set_num_threads(1)


def warm_up() -> None:
    """So that no timed program compiles the libraries."""
    cost_of("-c", "import embrace_bert.training.steps, embrace_bert.cli.main, transformers.models.bert.modeling_bert")


def environment(code: Path = ROOT, threads: int | None = 1) -> dict[str, str]:
    """Bytecode is kept, as in an installed package."""
    dropped = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "PYTHONDONTWRITEBYTECODE")
    kept = {name: value for name, value in os.environ.items() if name not in dropped and "_VERBOSITY" not in name}
    return kept | {"PYTHONPATH": str(code)} | ({"OMP_NUM_THREADS": str(threads)} if threads else {})


def cost_of(*arguments: object, code: Path = ROOT, threads: int | None = 1) -> Cost:
    """Of `python` with these arguments, on the project as it is in the folder `code`. Paths must be absolute."""
    command = [sys.executable, "-c", _WATCH, sys.executable, *map(str, arguments)]
    return Cost(*map(float, subprocess.check_output(command, cwd=code, env=environment(code, threads)).split()))


def cost_of_command(*arguments: object, code: Path = ROOT, threads: int | None = 1) -> Cost:
    return cost_of("-m", "embrace_bert", *arguments, code=code, threads=threads)


def peer(python: str, name: str, job: Result) -> Result:
    """What that function of `peers.py` gives, in the peers' environment."""
    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch, "job.json")).write_text(json.dumps(job))
        command = [python, "-P", ROOT / "benchmarks" / "peers.py", name, path]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=environment())
        return json.loads(path.read_text())
