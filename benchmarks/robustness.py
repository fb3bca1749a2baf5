"""Default settings on real transcripts, beside the linear SVM and `--noise none`; and the ablations.

    python -m benchmarks.robustness [PATTERN ...] [--logs FOLDER]

Patterns such as "chatbot/*" pick runs. `--logs` holds dstc2-train.jsonl.gz and dstc2-dev.jsonl.gz.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import torch
from sklearn.metrics import roc_auc_score

from benchmarks.reworded import STYLES, reworded
from benchmarks.store import WORK, Store, scores
from embrace_bert import Source, load, train
from embrace_bert.evaluation.linear import LinearBaseline
from embrace_bert.training.variants import DEFAULT_VARIANT
from perturbation_aug import Augment
from perturbation_aug.channel.fitting import fit_channel
from perturbation_aug.rows import Row

Rows = Callable[[], list[Row]]
RECOGNISERS = ("clean", "witai", "sphinx")
ENCODERS = {
    "bert-tiny": "google/bert_uncased_L-2_H-128_A-2",
    "minilm-l12": "sentence-transformers/all-MiniLM-L12-v2",
}
RADDLE = ("clean", "speech", "paraphrase", "verbose", "simplify")


@dataclass(frozen=True)
class Run:
    """`settings` of None means the linear SVM. `logs` are transcripts to fit a channel on."""

    rows: Rows
    tests: dict[str, Rows]
    settings: dict[str, Any] | None = field(default_factory=dict)
    logs: Rows | None = None
    out_of_scope: Rows | None = None


def read(name: str, part: slice = slice(None), shuffled: bool = False) -> Rows:
    def rows() -> list[Row]:
        found = list(Source(name))
        if shuffled:
            Random(0).shuffle(found)
        return found[part]

    return rows


def only(rows: Rows, text: str) -> Rows:
    return lambda: [{"text": row[text], "label": row["label"]} for row in rows()]


def mistyped(rows: Rows) -> Rows:
    return lambda: Augment("typing", seed=1).rows(clean := rows(), range(len(clean)))


def unseen_validation(rows: Rows) -> Rows:
    """Half of RADDLE's validation split also occurs in its training split."""

    def unseen() -> list[Row]:
        seen = {row["text"] for row in rows()}
        return [row for row in Source("raddle:clean:validation") if row["text"] not in seen][:1000]

    return unseen


def runs(logs: Path) -> Iterator[tuple[str, Run]]:
    for corpus, seeds, other in (("chatbot", 3, "snips"), ("snips", 1, "chatbot")):
        rows, tests = read(f"{corpus}:clean:train"), {name: read(f"{corpus}:{name}:test") for name in RECOGNISERS}
        yield f"{corpus}/svm/0", Run(rows, tests, None)
        for seed in range(seeds):
            yield f"{corpus}/default/{seed}", Run(rows, tests, {"seed": seed}, out_of_scope=read(f"{other}:clean:test"))
            yield f"{corpus}/none/{seed}", Run(rows, tests, {"seed": seed, "noise": "none"})
    yield "snips/fitted/0", Run(rows, tests, logs=read("snips:sphinx:train", slice(2000), shuffled=True))

    clean = read("snips-slots:clean:test")
    yield "snips-slots/default/0", Run(read("snips-slots:clean:train"), {"clean": clean, "typing": mistyped(clean)})

    rows, tests = read("raddle:clean:train"), {name: read(f"raddle:{name}:test") for name in RADDLE}
    tests["typing"] = mistyped(tests["clean"])
    yield "raddle/default/0", Run(rows, tests)
    yield "raddle/none/0", Run(rows, tests, {"noise": "none"})
    unseen = unseen_validation(rows)
    tests = {"clean": unseen} | {style: partial(reworded, style) for style in STYLES}
    for seed in range(3):
        short = {"steps": 400, "validate": False, "seed": seed}
        yield f"raddle-short/default/{seed}", Run(rows, tests, short)
        # Chained with "none", voice comes without the variety that training adds to it.
        yield f"raddle-short/voice-alone/{seed}", Run(rows, tests, short | {"noise": "voice+none"})

    calls, dev = read(str(logs / "dstc2-train.jsonl.gz")), read(str(logs / "dstc2-dev.jsonl.gz"))
    tests = {"best guess": only(dev, "text")}
    yield "dstc2/svm/0", Run(only(calls, "text"), tests, None)
    yield "dstc2/default/0", Run(calls, tests | {"lists": dev})
    yield "dstc2-references/svm/0", Run(only(calls, "reference"), tests, None)
    yield (
        "dstc2-references/fitted/0",
        Run(only(calls, "reference"), tests, logs=lambda: Random(0).sample(calls(), 2000)),
    )

    # Settings are chosen here: on the transcripts of training rows that the model has not seen.
    held_out = {name: read(f"snips:{name}:train", slice(-2000, None), shuffled=True) for name in RECOGNISERS}
    ablations = {"default": {}, "svm": None, "none": {"noise": "none"}, "no-ngrams": {"variant": DEFAULT_VARIANT}}
    for size in (30, 300):
        for name, settings in ablations.items():
            rows = read("snips:clean:train", slice(size), shuffled=True)
            yield (
                f"snips-{size}/{name}/0",
                Run(rows, held_out, None if settings is None else settings | {"validate": False}),
            )
    for name, encoder in ENCODERS.items():
        yield (
            f"snips-30/{name}/0",
            Run(read("snips:clean:train", slice(30), shuffled=True), held_out, {"encoder": encoder, "validate": False}),
        )


def measure(name: str, run: Run) -> dict[str, Any]:
    rows, folder, start = run.rows(), WORK / name.replace("/", "-"), time.process_time()
    if run.settings is not None:
        settings = dict(run.settings)
        if run.logs:
            WORK.mkdir(exist_ok=True)
            settings["noise"] = f"{folder}.json"
            Path(settings["noise"]).write_text(
                fit_channel((row["reference"], row["text"]) for row in run.logs()).to_json()
            )
        source = Source(rows)
        source.name = name.partition("/")[0]
        train(source, folder, **settings)
    seconds = round(time.process_time() - start)
    predictor = LinearBaseline(rows) if run.settings is None else load(folder)
    result = {
        "cpu_seconds": seconds,
        "threads": torch.get_num_threads(),
        "tests": {test: scores(predictor, read_test()) for test, read_test in run.tests.items()},
    }
    if run.out_of_scope:
        outside = [row["score"] for row in predictor.answer(run.out_of_scope())]
        for test, read_test in run.tests.items():
            inside = [row["score"] for row in predictor.answer(read_test())]
            result["tests"][test]["scope_auroc"] = roc_auc_score(
                [1] * len(inside) + [0] * len(outside), inside + outside
            )
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"])
    parser.add_argument("--logs", type=Path)
    arguments = parser.parse_args()
    for pattern in arguments.patterns:
        for name, run in runs(arguments.logs or Path()):
            if fnmatch(name, pattern) and (arguments.logs or not name.startswith("dstc2")):
                Store("robustness").once(name, measure, name, run)


if __name__ == "__main__":
    main()
