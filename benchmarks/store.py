"""Results as JSON Lines. Each holds the commit and the settings that made it, and is reused only while both hold."""

import json
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from embrace_bert.inference.predictor import Predictor
from embrace_bert.metrics.scoring import Tally, calibration_error, interval
from embrace_core.rows import Row

ROOT = Path(__file__).parents[1]
RESULTS = ROOT / "benchmarks" / "results"
WORK = Path("runs")
MISSING = "–"
_CODE = ["embrace_bert", "dataset_scripts", "perturbation_aug", "embrace_core", "benchmarks/*.py"]

Result = dict[str, Any]


def _git(*arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, text=True)


def commit() -> str:
    """With a "+" if the code has changes that are not committed."""
    changed = _git("status", "--porcelain", "--", *_CODE).stdout
    return (_git("rev-parse", "--short", "HEAD").stdout.strip() or "unknown") + "+" * bool(changed)


def is_current(made_at: str) -> bool:
    return _git("diff", "--quiet", made_at, "--", *_CODE).returncode == 0


@contextmanager
def released_code(release: str) -> Iterator[Path]:
    """A folder with the project as it was at that commit."""
    with tempfile.TemporaryDirectory() as scratch:
        _git("archive", "-o", f"{scratch}/code.zip", release).check_returncode()
        shutil.unpack_archive(f"{scratch}/code.zip", scratch)
        yield Path(scratch)


def _rounded(value: object) -> Any:
    return json.loads(json.dumps(value), parse_float=lambda text: float(f"{float(text):.4g}"))


class Store:
    def __init__(self, name: str) -> None:
        self.path = RESULTS / f"{name}.jsonl"

    def read(self) -> dict[str, Result]:
        """The latest result of each run."""
        lines = self.path.read_text().splitlines() if self.path.exists() else []
        return {entry["run"]: entry for entry in map(json.loads, lines)}

    def matching(self, pattern: str) -> list[Result]:
        return [entry for name, entry in self.read().items() if fnmatch(name, pattern)]

    def once(self, run: str, settings: Result, measure: Callable[..., Result], *arguments: Any) -> None:
        stored, made_at = self.read().get(run), commit()
        if stored and stored["settings"] == _rounded(settings) and is_current(stored["commit"]):
            return
        start = time.perf_counter()
        result = _rounded({"settings": settings, **measure(*arguments)})
        with self.path.open("a") as file:
            print(json.dumps({"run": run, "commit": made_at, **result}), file=file)
        print(f"{run}: done in {time.perf_counter() - start:.0f} s", flush=True)


def scores(predictor: Predictor, rows: Sequence[Row]) -> Result:
    """Accuracy and slot F1, each as its value and the two ends of its bootstrap interval."""
    predictions = predictor.answer(rows)
    tally = Tally.of(rows, predictions)
    samples = tally.resampled()
    found: Result = {
        name: [value, *interval(samples[name])]
        for name, value in tally.metrics().items()
        if name in ("accuracy", "slot_f1")
    }
    error = calibration_error(rows, predictions)
    return found if error is None else found | {"calibration_error": error}


def markdown(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, ["---"] * len(header), *rows))
