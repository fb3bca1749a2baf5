"""The EmbraceBERT paper's Table 2 on Chatbot, with no added noise.

    python -m benchmarks.embracebert_paper [small] [base] [--full]

"small" is all 21 variants on a two-layer BERT, and "base" is three on BERT-base. `--full` is the
paper's own grid, for a GPU: all variants on BERT-base, ten seeds, 100 epochs, batches of 8, at 2e-5.
"""

import argparse
import tempfile
from itertools import product
from typing import Any

from benchmarks.store import Store
from embrace_bert import Source, load, train
from embrace_bert.metrics.scoring import score
from embrace_bert.training.variants import VARIANTS

BASE = "google-bert/bert-base-uncased"
GRIDS = {
    "small": (list(VARIANTS), 3, {"encoder": "google/bert_uncased_L-2_H-128_A-2", "steps": 100, "batch_size": 16}),
    "base": (["bert", "ebert+proj", "ebert-attentive+concat+proj"], 3, {"encoder": BASE, "steps": 40, "batch_size": 8}),
    "full": (list(VARIANTS), 10, {"encoder": BASE, "steps": 1300, "batch_size": 8, "learning_rate": 2e-5}),
}
TESTS = {"clean": ("clean", "witai", "sphinx"), "witai": ("witai",), "sphinx": ("sphinx",)}


def measure(variant: str, seed: int, trained_on: str, settings: dict[str, Any]) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        train(
            f"chatbot:{trained_on}:train",
            f"{scratch}/model",
            variant=variant,
            seed=seed,
            noise="none",
            validate=False,
            **settings,
        )
        predictor = load(f"{scratch}/model")
        tests = {name: list(Source(f"chatbot:{name}:test")) for name in TESTS[trained_on]}
        return {name: score(rows, predictor.answer(rows))["accuracy"] for name, rows in tests.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grids", nargs="*", default=["small", "base"])
    parser.add_argument("--full", action="store_true")
    arguments = parser.parse_args()
    for grid in ["full"] if arguments.full else arguments.grids:
        variants, seeds, settings = GRIDS[grid]
        for trained_on, seed, variant in product(TESTS, range(seeds), variants):
            Store("embracebert_paper").once(
                f"{grid}/{variant}/{trained_on}/{seed}", settings, measure, variant, seed, trained_on, settings
            )


if __name__ == "__main__":
    main()
