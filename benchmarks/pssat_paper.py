"""The PSSAT paper's Tables 1, 2, 5 and 6 with their ablations. Every method gets the same number of steps.

    python -m benchmarks.pssat_paper [TABLE ...] [--scale small|medium] [--full] [--vectors GLOVE.txt]

The tables are raddle-lstm (1), snips-lstm (2 and 6) and raddle-bert (5). The paper's perturbed Snips test
sets are not public, so these are our own of the same kinds.
"""

import argparse
import tempfile
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from benchmarks import barts
from benchmarks.bilstm_tagger import HIDDEN, BiLstmTagger, read_vectors
from benchmarks.store import WORK, Store, commit, scores
from dataset_scripts.formats import write_rows
from embrace_bert import Source, augment, load, train
from embrace_bert.training.recipe import DEFAULT_ENCODER
from embrace_core.rows import Row
from embrace_core.utterance import Utterance
from perturbation_aug import Augment, ConsistencyFilter
from perturbation_aug.noise.contract import Chain
from perturbation_aug.noise.drop_words import DropWords
from perturbation_aug.noise.homophones import Homophones
from perturbation_aug.noise.insert_words import InsertWords
from perturbation_aug.noise.presets import resolve
from perturbation_aug.noise.random_chars import RandomChars
from perturbation_aug.noise.synonyms import Synonyms
from perturbation_aug.pssat.transform import DEFAULT_CHECKPOINT


@dataclass(frozen=True)
class Scale:
    rows: int
    bart_steps: int
    bart_rate: float
    lstm_steps: int
    encoder: str
    encoder_steps: int
    seeds: int


SCALES = {
    "small": Scale(500, 500, 5e-5, 200, DEFAULT_ENCODER, 150, 1),
    "medium": Scale(4000, 600, 3e-5, 800, DEFAULT_ENCODER, 1500, 3),
    "full": Scale(10**6, 9200, 1e-5, 20_000, "google-bert/bert-large-uncased", 20_000, 3),
}
TABLES = ("raddle-lstm", "snips-lstm", "raddle-bert")
RATE = 0.3  # the paper's, for every rule. The presets of the same names have their own.
RULES = {
    "char-random": RandomChars(RATE),
    "word-del": DropWords(RATE),
    "syn-sub": Synonyms(RATE),
    "word-insert": InsertWords(RATE),
    "hom-sub": Homophones(RATE),
}
METHODS = (
    "none",
    *RULES,
    "augmentation",
    "stability",
    "pssat",
    "word-only",
    "context-only",
    "no-filter",
    "no-pretraining",
)


def settings_of(scale: str) -> dict[str, Any]:
    return asdict(SCALES[scale]) | {"rate": RATE, "bilstm": HIDDEN}


@cache
def originals(corpus: str, scale: str) -> list[Row]:
    rows = list(
        {row["text"]: row for row in Source("raddle:train" if corpus == "raddle" else "snips-perturbed:train")}.values()
    )
    return Random(0).sample(rows, min(SCALES[scale].rows, len(rows)))


@cache
def test_sets(corpus: str) -> dict[str, list[Row]]:
    if corpus == "raddle":
        return {
            name: list(Source(f"raddle:{name}:test"))
            for name in ("clean", "speech", "paraphrase", "verbose", "simplify")
        }
    clean = list(Source("snips-perturbed:test"))
    noises = {
        "con": resolve("concat", map(Utterance.from_row, clean)),
        "app": resolve("irrelevant"),
        "hom": Homophones(0.5, in_slots=True),
    }
    sets = {"clean": clean}
    for name in ("hom", "app", "con", "hom+app", "hom+con", "con+app", "hom+con+app"):
        noise = Chain(tuple(noise for part, noise in noises.items() if part in name))
        sets[name] = Augment(noise, seed=1).rows(clean, range(len(clean)))
    return sets


def generated(corpus: str, scale: str, pretrained: bool) -> list[Row]:
    """One candidate for each strategy and row, before the filter."""
    size, path = SCALES[scale], WORK / f"pssat-{commit()}-{scale}-{corpus}-{'tuned' if pretrained else 'plain'}.jsonl"
    if not path.exists():
        checkpoint = barts.on_tweets(size.bart_steps, size.bart_rate) if pretrained else DEFAULT_CHECKPOINT
        write_rows(augment(originals(corpus, scale), "pssat", checkpoint=checkpoint, copies=2, filter=False), path)
    return list(Source(path))


@cache
def filtered(corpus: str, scale: str, pretrained: bool) -> list[Row]:
    rows, candidates = originals(corpus, scale), generated(corpus, scale, pretrained)
    tagger = BiLstmTagger(rows + candidates, {}, 0).fit(rows + candidates, 2 * SCALES[scale].lstm_steps, None, 0)
    answers = {
        row["text"]: row
        for start in range(0, len(candidates), 500)
        for row in tagger.answer(candidates[start : start + 500])
    }
    keep = ConsistencyFilter(answers.__getitem__, rows)
    kept = list(filter(keep, candidates))
    sample = [
        [rows[row["source"]]["text"], row["text"], row["noise"]] for row in Random(0).sample(kept, min(10, len(kept)))
    ]
    facts = {"yield": len({row["source"] for row in candidates}) / len(rows), "outcomes": keep.outcomes}
    # Snips is CC0, so its rows may be quoted.
    Store("pssat_paper").once(
        f"{scale}/generation/{corpus}/{'tuned' if pretrained else 'plain'}",
        settings_of(scale),
        lambda: facts | ({"sample": sample} if corpus == "snips" else {}),
    )
    return kept


def added_rows(method: str, corpus: str, scale: str) -> list[Row]:
    if method in RULES:
        rows = originals(corpus, scale)
        return Augment(RULES[method], copies=2).rows(rows, range(len(rows)))
    if method in ("none", "augmentation", "stability"):
        return []
    if method == "no-filter":
        return generated(corpus, scale, True)
    kept = filtered(corpus, scale, method != "no-pretraining")
    return [
        row for row in kept if not method.endswith("-only") or row["noise"] == f"pssat-{method.removesuffix('-only')}"
    ]


def measure(table: str, method: str, scale: str, seed: int, vectors: dict[str, Any]) -> dict[str, Any]:
    corpus, _, tagger = table.partition("-")
    rows, size = originals(corpus, scale) + added_rows(method, corpus, scale), SCALES[scale]
    noise_aware = method if method in ("augmentation", "stability") else None
    with tempfile.TemporaryDirectory() as scratch:
        if tagger == "lstm":
            # With copies no word would be rare, and the tagger would never learn what to do with an unknown one.
            predictor: Any = BiLstmTagger(originals(corpus, scale), vectors, seed).fit(
                rows, size.lstm_steps, noise_aware, seed
            )
        else:
            settings = {
                "encoder": size.encoder,
                "steps": size.encoder_steps,
                "batch_size": 16,
            }
            train(
                rows,
                f"{scratch}/model",
                noise="none",
                bilstm=True,
                noise_aware=noise_aware,
                seed=seed,
                validate=False,
                **settings,
            )
            predictor = load(f"{scratch}/model")
        return {
            "rows": len(rows),
            "tests": {name: scores(predictor, test)["slot_f1"] for name, test in test_sets(corpus).items()},
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=TABLES)
    parser.add_argument("--scale", choices=SCALES, default="small")
    parser.add_argument("--full", action="store_const", const="full", dest="scale")
    parser.add_argument("--vectors", type=Path)
    arguments = parser.parse_args()
    vectors = read_vectors(arguments.vectors) if arguments.vectors else {}
    store = Store("pssat_paper" + (f"-{arguments.vectors.stem}" if vectors else ""))
    for table in arguments.tables:
        for seed in range(SCALES[arguments.scale].seeds):
            for method in METHODS:
                run, scale = f"{arguments.scale}/{table}/{method}/{seed}", arguments.scale
                store.once(run, settings_of(scale), measure, table, method, scale, seed, vectors)


if __name__ == "__main__":
    main()
