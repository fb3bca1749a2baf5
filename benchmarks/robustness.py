"""Default settings on real transcripts, beside the linear SVM and `--noise none`.

    python -m benchmarks.robustness [PATTERN ...] [--logs FOLDER]

Patterns such as "chatbot/*" pick runs. `--logs` holds dstc2-train.jsonl.gz and dstc2-dev.jsonl.gz.
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.store import WORK, Store, scores
from embrace_bert import Source, load, train
from embrace_bert.evaluation.linear import LinearBaseline
from perturbation_aug import Augment
from perturbation_aug.channel.fitting import fit_channel
from perturbation_aug.rows import Row

Rows = Callable[[], list[Row]]
RECOGNISERS = ("clean", "witai", "sphinx")
RADDLE = ("clean", "speech", "paraphrase", "verbose", "simplify")


@dataclass(frozen=True)
class Run:
    """`settings` of None means the linear SVM. `logs` are transcripts to fit a channel on."""

    rows: Rows
    tests: dict[str, Rows]
    settings: dict[str, Any] | None = field(default_factory=dict)
    logs: Rows | None = None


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


def runs(logs: Path) -> Iterator[tuple[str, Run]]:
    for corpus, seeds in (("chatbot", 3), ("snips", 1)):
        rows, tests = read(f"{corpus}:clean:train"), {name: read(f"{corpus}:{name}:test") for name in RECOGNISERS}
        yield f"{corpus}/svm/0", Run(rows, tests, None)
        for seed in range(seeds):
            yield f"{corpus}/default/{seed}", Run(rows, tests, {"seed": seed})
            yield f"{corpus}/none/{seed}", Run(rows, tests, {"seed": seed, "noise": "none"})
    yield "snips/fitted/0", Run(rows, tests, logs=read("snips:sphinx:train", slice(2000), shuffled=True))

    clean = read("snips-slots:clean:test")
    yield "snips-slots/default/0", Run(read("snips-slots:clean:train"), {"clean": clean, "typing": mistyped(clean)})

    rows, tests = read("raddle:clean:train"), {name: read(f"raddle:{name}:test") for name in RADDLE}
    tests["typing"] = mistyped(tests["clean"])
    yield "raddle/default/0", Run(rows, tests)
    yield "raddle/none/0", Run(rows, tests, {"noise": "none"})

    calls, dev = read(str(logs / "dstc2-train.jsonl.gz")), read(str(logs / "dstc2-dev.jsonl.gz"))
    tests = {"best guess": only(dev, "text")}
    yield "dstc2/svm/0", Run(only(calls, "text"), tests, None)
    yield "dstc2/default/0", Run(calls, tests | {"lists": dev})
    yield "dstc2-references/svm/0", Run(only(calls, "reference"), tests, None)
    yield (
        "dstc2-references/fitted/0",
        Run(only(calls, "reference"), tests, logs=lambda: Random(0).sample(calls(), 2000)),
    )


def measure(name: str, run: Run) -> dict[str, Any]:
    rows, folder = run.rows(), WORK / name.replace("/", "-")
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
    predictor = LinearBaseline(rows) if run.settings is None else load(folder)
    return {"tests": {test: scores(predictor, read_test()) for test, read_test in run.tests.items()}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"])
    parser.add_argument("--logs", type=Path)
    arguments = parser.parse_args()
    for pattern in arguments.patterns:
        for name, run in runs(arguments.logs or Path()):
            if fnmatch(name, pattern) and (arguments.logs or not name.startswith("dstc2")):
                Store("robustness").once(name, run.settings or {}, measure, name, run)


if __name__ == "__main__":
    main()
