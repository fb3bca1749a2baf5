"""Whether PSSAT helps the default model on few rows: `voice` against `pssat+voice`, on the same rows and seeds.

    python -m benchmarks.pssat_worth FOLDER [CORPUS ...]

FOLDER is that of `benchmarks.real_speech`. Each seed draws its own training rows.
"""

import argparse
import json
import tempfile
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.intervals import resampled, summary
from benchmarks.store import WORK, Result, Store, commit
from embrace_bert import Source, load, train
from embrace_bert.workflows.pretrain import pretrain
from embrace_core.rows import Row

SETTINGS = {"rows": 300, "seeds": 3, "bart_steps": 500, "bart_rate": 5e-5}
NOISES = ("voice", "pssat+voice")
REWORDED = ("paraphrase", "verbose", "simplify")


def tuned_bart(steps: int, rate: float) -> str:
    folder = WORK / f"bart-{steps}"
    if not folder.exists():
        pretrain("twitter", folder, steps=steps, learning_rate=rate)
    return str(folder)


def data(corpus: str, folder: Path) -> tuple[list[Row], dict[str, list[Row]]]:
    if corpus == "slurp":
        slurp = folder / "real-speech" / "slurp"
        return list(Source(slurp / "train.jsonl.gz")), {"transcripts": list(Source(slurp / "test.jsonl.gz"))}
    tests = {name: list(Source(f"raddle:{name}:test")) for name in ("clean", "speech", *REWORDED)}
    return list({row["text"]: row for row in Source("raddle:clean:train")}.values()), tests


def answers(corpus: str, noise: str, seed: int, rows: list[Row], tests: dict[str, list[Row]]) -> Result:
    """They are kept, so that the benchmark resumes."""
    path = WORK / f"pssat-worth-{commit()}-{corpus}-{noise}-{seed}.json"
    if not path.exists():
        bart = tuned_bart(SETTINGS["bart_steps"], SETTINGS["bart_rate"]) if "pssat" in noise else None
        with tempfile.TemporaryDirectory() as scratch:
            train(Random(seed).sample(rows, SETTINGS["rows"]), scratch, noise=noise, checkpoint=bart, seed=seed)
            model = load(scratch)
            path.write_text(json.dumps({name: model.answer(test) for name, test in tests.items()}))
    return json.loads(path.read_text())


def measure(corpus: str, folder: Path) -> Result:
    """Each figure is a mean over seeds. Its interval is over test sentences, drawn alike for both noises."""
    rows, tests = data(corpus, folder)
    WORK.mkdir(exist_ok=True)
    runs = [[answers(corpus, noise, seed, rows, tests) for noise in NOISES] for seed in range(SETTINGS["seeds"])]
    found: Result = {}
    for name, test in tests.items():
        samples = [[resampled(test, run[name]) for run in pair] for pair in runs]
        for metric in samples[0][0]:
            table = np.array([[each[metric] for each in pair] for pair in samples])  # seeds, noises, samples
            gains = table[:, 1] - table[:, 0]
            found[f"{name}/{metric}"] = dict(zip(NOISES, table[:, :, 0].mean(0).tolist(), strict=True)) | {
                "gain": summary(gains.mean(0)),
                "gain_by_seed": gains[:, 0].tolist(),
            }
    return {"tests": found}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("corpora", nargs="*", default=["raddle", "slurp"])
    given = parser.parse_args()
    for corpus in given.corpora:
        Store("pssat_worth").once(corpus, SETTINGS, measure, corpus, given.folder)


if __name__ == "__main__":
    main()
