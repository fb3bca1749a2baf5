"""Whether embracement helps: the paper's two best variants against plain BERT, on test sets large enough to tell.

    python -m benchmarks.embracement FOLDER [PATTERN ...]

All learn the intents alone, from clean text with no noise. `bert+proj` reads every token too, but embraces none.
"""

import tempfile
from itertools import product
from pathlib import Path

from benchmarks.corpora import read, training_rows
from benchmarks.pairs import Scores, labels_and_slots
from benchmarks.splits import run_chosen
from benchmarks.store import Result, markdown
from embrace_bert import Source, load, train
from embrace_core.rows import Row

PLAIN, EVERY_TOKEN = "bert", "bert+proj"
VARIANTS = (PLAIN, EVERY_TOKEN, "ebert+proj", "ebert-attentive+concat+proj")
STEPS, SEEDS = {"snips": 300, "slurp": 720}, 5
TESTS = {"Snips, sphinx": ("snips", "sphinx"), "SLURP, transcripts": ("slurp", "transcripts")}


def _data(corpus: str, folder: Path) -> tuple[list[Row], dict[str, list[Row]]]:
    if corpus == "slurp":
        return training_rows(corpus, folder), {"transcripts": read(folder / "real-speech" / "slurp" / "test.jsonl.gz")}
    return list(Source("snips:clean:train")), {name: list(Source(f"snips:{name}:test")) for name in ("clean", "sphinx")}


def measure(corpus: str, variant: str, seed: int, folder: Path) -> Result:
    rows, tests = _data(corpus, folder)
    intents = [{"text": row["text"], "label": row["label"]} for row in rows]
    with tempfile.TemporaryDirectory() as scratch:
        train(intents, scratch, variant=variant, seed=seed, noise="none", validate=False, steps=STEPS[corpus])
        model = load(scratch)
        scores = {name: labels_and_slots(test, model.answer(test)) for name, test in tests.items()}
    return {"tests": {name: {"accuracy": found["accuracy"]} for name, found in scores.items()}}


def table() -> str:
    rows = []
    for title, (corpus, test) in TESTS.items():
        found = {name: Scores.of("embracement", f"{corpus}/{name}", test, "accuracy") for name in VARIANTS}
        for at, (name, scores) in enumerate(found.items()):
            gains = [scores.gain_over(found[other]) if at > VARIANTS.index(other) else "" for other in VARIANTS[:2]]
            rows.append([title, f"`{name}`", str(len(scores.by_seed)), str(scores), *gains])
    return markdown(
        ["Test", "Variant", "Seeds", "Intents right", f"Against `{PLAIN}`", f"Against `{EVERY_TOKEN}`"], rows
    )


if __name__ == "__main__":
    grid = [(corpus, variant, seed) for seed, corpus, variant in product(range(SEEDS), STEPS, VARIANTS)]
    run_chosen("embracement", grid, measure, __doc__, lambda run: {"steps": STEPS[str(run[0])]})
    print(table())
