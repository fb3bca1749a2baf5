"""The time from one utterance to its commands, beside the peers. Start it on a quiet machine.

    python -m benchmarks.latency FOLDER --peers .venv-peers/bin/python [SET ...]

The sides answer in a process each, on one core, and take turns. No row comes twice, so no cache of texts answers it.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from multiprocessing import get_context
from pathlib import Path
from random import Random

import numpy as np
import psutil

from benchmarks.corpora import checkpoint_for, training_rows
from benchmarks.dev_rows import dev_sets
from benchmarks.home_assistant import agent_for
from benchmarks.homes import large_home
from benchmarks.latency_parts import PARTS, milliseconds_in_parts
from benchmarks.processes import environment, on_one_core
from benchmarks.splits import arguments_with_peers
from benchmarks.store import ROOT, Result, Store, markdown
from embrace_bert import export
from embrace_bert.training.recipe import DEFAULT_ENCODER
from embrace_bert.training.warm_start import some_of_each_label
from embrace_core.rows import Row

LARGE_HOME = "large home"
SETS = {
    "clinc150": "CLINC150: intents",
    "slurp": "SLURP: free slots",
    "home probes": "Home: lists and types",
    "barista, best guess": "Barista: six lists",
    "barista, n-best": "Barista, with n-best lists",
    "home, joined": "Home, two requests",
}
MOST_ROWS, ROWS_IN_A_TURN = 500, 25


def in_turns(pythons: Mapping[str, str], job: Result, rows: Sequence[Row]) -> Result:
    """`pythons` has the interpreter for each side of `answering.py`."""
    found: dict[str, list[list[float]]] = {name: [] for name in pythons}
    with ExitStack() as stack:
        sides, pipes = {}, {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        for name, python in pythons.items():
            command = [python, "-P", ROOT / "benchmarks" / "answering.py", name]
            sides[name] = side = stack.enter_context(subprocess.Popen(command, env=environment(), **pipes))
            print(json.dumps(job), file=side.stdin, flush=True)
            if "ready\n" not in side.stdout:
                raise RuntimeError(f"the side {name} did not start")
        for start in range(0, len(rows), ROWS_IN_A_TURN):
            for name, side in sides.items():
                for row in rows[start : start + ROWS_IN_A_TURN]:
                    print(json.dumps(row), file=side.stdin, flush=True)
                    found[name].append(list(map(float, side.stdout.readline().split())))
        return {
            name: _summary(*np.array(found[name]).T) | {"megabytes": psutil.Process(side.pid).memory_info().rss / 1e6}
            for name, side in sides.items()
        }


def _summary(milliseconds: np.ndarray, has_answer: np.ndarray) -> Result:
    median, slow = np.percentile(milliseconds, [50, 99]).tolist()
    return {"median": median, "99th": slow, "mean": milliseconds.mean(), "answered": has_answer.mean()}


def beside_classifiers(name: str, folder: Path, peers: str) -> Result:
    chosen = dev_sets(folder)[name]
    distinct = list({row["text"]: {"text": row["text"], "nbest": row.get("nbest", [])} for row in chosen.rows}.values())
    rows = Random(0).sample(distinct, min(len(distinct), MOST_ROWS))
    train = [{key: row[key] for key in ("text", "label")} for row in training_rows(chosen.corpus, folder)]
    train = some_of_each_label(train)
    if len({row["label"] for row in train}) == 1:  # SetFit needs two
        train.append({"text": "", "label": ""})
    with tempfile.TemporaryDirectory() as scratch:
        export(checkpoint_for(chosen.corpus, folder), exported := f"{scratch}/int8", int8=True)
        job = {"export": exported, "values": chosen.values, "encoder": DEFAULT_ENCODER, "train": train}
        sides = in_turns({"ours": sys.executable, "setfit": peers, "pipeline": sys.executable}, job, rows)
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:  # here, the lists remember the sets before
            return sides | {"parts": fresh.submit(milliseconds_in_parts, exported, chosen.values, rows).result()}


def beside_hassil() -> Result:
    with tempfile.TemporaryDirectory() as scratch:
        export(agent_for("en"), exported := f"{scratch}/int8", int8=True)
        rows: list[Row] = [{"text": text} for text in large_home()[1]]
        return in_turns(dict.fromkeys(("agent", "hassil"), sys.executable), {"export": exported}, rows)


def _runs() -> dict[str, Result]:
    stored = Store("latency").read()
    return {title: stored[name] for name, title in SETS.items() if name in stored}


def table() -> str:
    rows = []
    for title, run in _runs().items():
        ours, *peers = (run[side]["median"] for side in ("ours", "setfit", "pipeline"))
        rows.append([title, f"{ours:.1f}", *(f"{each:.1f} ({each / ours:.1f}×)" for each in peers)])
    return markdown(["Median (ms)", "Ours, to `commands`", "SetFit", "BERT-base pipeline"], rows)


def parts_table() -> str:
    rows = []
    for title, run in _runs().items():
        parts = run["parts"]
        outside = sum(parts.values()) / parts["The model"] - 1
        rows.append([title, *(f"{parts[name]:.2f}" for name in PARTS), f"{outside:.2f}×"])
    return markdown(["Mean (ms)", *PARTS, "Outside the model, against it"], rows)


def hassil_table() -> str:
    run, titles = Store("latency").read().get(LARGE_HOME), {"agent": "Our agent", "hassil": "hassil"}
    formats = {"median": ".1f", "99th": ".1f", "answered": ".0%", "megabytes": ".0f"}
    rows = [
        [title, *(format(run[side][name], each) for name, each in formats.items())]
        for side, title in titles.items()
        if run
    ]
    return markdown(["1,000 entities", "Median (ms)", "99th percentile", "Acts on", "Memory (MB)"], rows)


def main() -> None:
    given, store = arguments_with_peers(__doc__), Store("latency")
    on_one_core()
    for name in given.runs or [*SETS, LARGE_HOME]:
        if name == LARGE_HOME:
            store.once(name, {}, beside_hassil)
        else:
            store.once(name, {}, beside_classifiers, name, given.folder, given.peers)
    print(table(), parts_table(), hassil_table(), sep="\n\n")


if __name__ == "__main__":
    main()
