"""Whether PSSAT helps the default model: `voice` against `pssat+voice`, on the same rows, seeds and steps.

    python -m benchmarks.pssat_worth FOLDER [PATTERN ...]

Each seed draws its own training rows.
"""

import tempfile
from itertools import product
from pathlib import Path
from random import Random

from benchmarks import barts
from benchmarks.corpora import read, training_rows
from benchmarks.pairs import Scores, labels_and_slots
from benchmarks.splits import run_chosen
from benchmarks.store import Result, markdown
from embrace_bert import Source, load, train
from embrace_core.rows import Row

BART = {"steps": 500, "rate": 5e-5}
SIZES, SEEDS, NOISES = (300, 3000), 5, ("voice", "pssat+voice")
NOISY = ("speech", "paraphrase", "verbose", "simplify")
# For each row of the table: its corpus, its test sets and its metric.
TESTS = {
    "RADDLE, the four noisy sets, slot F1": ("raddle", NOISY, "slot_f1"),
    **{f"RADDLE, {name}": ("raddle", name, "slot_f1") for name in (*NOISY, "clean")},
    "SLURP, slot F1": ("slurp", "transcripts", "slot_f1"),
    "SLURP, intents": ("slurp", "transcripts", "accuracy"),
}


def _data(corpus: str, folder: Path) -> tuple[list[Row], dict[str, list[Row]]]:
    if corpus == "slurp":
        return training_rows(corpus, folder), {"transcripts": read(folder / "real-speech" / "slurp" / "test.jsonl.gz")}
    tests = {name: list(Source(f"raddle:{name}:test")) for name in ("clean", *NOISY)}
    return list({row["text"]: row for row in Source("raddle:clean:train")}.values()), tests


def measure(corpus: str, size: int, noise: str, seed: int, folder: Path) -> Result:
    rows, tests = _data(corpus, folder)
    bart = barts.on_speech(folder, **BART) if "pssat" in noise else None
    with tempfile.TemporaryDirectory() as scratch:
        train(Random(seed).sample(rows, size), scratch, noise=noise, checkpoint=bart, seed=seed)
        model = load(scratch)
        return {"tests": {name: labels_and_slots(test, model.answer(test)) for name, test in tests.items()}}


def table() -> str:
    rows = []
    for size, (title, (corpus, tests, metric)) in product(SIZES, TESTS.items()):
        plain, reworded = (Scores.of("pssat_worth", f"{corpus}/{size}/{noise}", tests, metric) for noise in NOISES)
        if reworded.by_seed:
            rows.append([f"{size:,}", title, str(plain), str(reworded), reworded.gain_over(plain)])
    return markdown(["Rows", "Test", *(f"`{noise}`" for noise in NOISES), "Gain"], rows)


if __name__ == "__main__":
    grid = product(SIZES, range(SEEDS), ("raddle", "slurp"), NOISES)
    runs = [(corpus, size, noise, seed) for size, seed, corpus, noise in grid]
    run_chosen("pssat_worth", runs, measure, __doc__, lambda run: BART)
    print(table())
