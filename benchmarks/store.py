"""Results as JSON Lines, one line for each finished run, so that a benchmark resumes where it stopped."""

import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from embrace_bert.inference.predictor import Predictor
from embrace_bert.metrics.scoring import Tally, calibration_error, interval
from perturbation_aug.rows import Row

RESULTS = Path(__file__).parent / "results"
WORK = Path("runs")


class Store:
    def __init__(self, name: str) -> None:
        self.path = RESULTS / f"{name}.jsonl"

    def read(self) -> dict[str, Any]:
        lines = self.path.read_text().splitlines() if self.path.exists() else []
        return {entry["run"]: entry for entry in map(json.loads, lines)}

    def once(self, run: str, measure: Callable[..., dict[str, Any]], *arguments: Any) -> None:
        if run not in self.read():
            start = time.perf_counter()
            result = json.loads(json.dumps(measure(*arguments)), parse_float=lambda text: round(float(text), 4))
            with self.path.open("a") as file:
                print(json.dumps({"run": run, **result}), file=file)
            print(f"{run}: done in {time.perf_counter() - start:.0f} s", flush=True)


def scores(predictor: Predictor, rows: Sequence[Row]) -> dict[str, Any]:
    """Accuracy and slot F1, each as its value and the two ends of its bootstrap interval."""
    predictions = predictor.answer(rows)
    tally = Tally.of(rows, predictions)
    samples = tally.resampled()
    found: dict[str, Any] = {
        name: [value, *interval(samples[name])]
        for name, value in tally.metrics().items()
        if name in ("accuracy", "slot_f1")
    }
    error = calibration_error(rows, predictions)
    return found if error is None else found | {"calibration_error": error}


def markdown(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, ["---"] * len(header), *rows))
