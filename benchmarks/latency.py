"""The time from one utterance to its commands, beside the second release. Start it on a quiet machine.

    python -m benchmarks.latency FOLDER [SET ...]

Each side trains and exports its own int8 model. They answer in a process each, and take turns row by row.
No row comes twice, so no cache of whole names or texts answers it.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks.corpora import CORPORA, checkpoint_for
from benchmarks.dev_rows import dev_sets
from benchmarks.row_sets import RowSet
from benchmarks.store import ROOT, WORK, Result, Store, markdown, released_code
from embrace_bert import export

SECOND_RELEASE = "e80e8b9"
SETS = ("home probes", "barista, n-best", "slurp", "home, joined")
MOST_ROWS = 1000
_TIMER = """
import json, sys, time
from embrace_bert import load

model = load(sys.argv[1], values=json.loads(input()))
model.predict(["Hello there, and good morning.", "Set it to 20."])
for line in sys.stdin:
    row, start = json.loads(line), time.perf_counter()
    model.predict(row)
    print(1000 * (time.perf_counter() - start), flush=True)
"""


def _released_export(corpus: str, folder: Path, code: Path) -> Path:
    """It stays in `runs/`, as it takes minutes to make."""
    checkpoint, exported = (WORK.resolve() / f"{corpus}-{SECOND_RELEASE}{end}" for end in ("", "-int8"))
    rows, values = (path and folder.resolve() / path for path in CORPORA[corpus])
    training = ("train", rows, *(("--values", values) if values else ()), "-o", checkpoint)
    for arguments in (training, ("export", checkpoint, "--int8", "-o", exported)):
        if not arguments[-1].exists():
            subprocess.run([sys.executable, "-m", "embrace_bert", *map(str, arguments)], cwd=code, check=True)
    return exported


def measure(rows: RowSet, folder: Path) -> Result:
    distinct = {row["text"]: {"text": row["text"], "nbest": row.get("nbest", [])} for row in rows.rows}
    times: dict[str, list[float]] = {"before": [], "now": []}
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        export(checkpoint_for(rows.corpus, folder), scratch / "int8", int8=True)
        released, sides = stack.enter_context(released_code(SECOND_RELEASE)), {}
        before = _released_export(rows.corpus, folder, released)
        for name, code, model in (("before", released, before), ("now", ROOT, scratch / "int8")):
            command, environment = [sys.executable, "-c", _TIMER, model], os.environ | {"PYTHONPATH": str(code)}
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            sides[name] = stack.enter_context(subprocess.Popen(command, cwd=scratch, env=environment, **pipes))
            print(json.dumps(rows.values), file=sides[name].stdin, flush=True)
        for number, row in enumerate(list(distinct.values())[:MOST_ROWS]):
            for name in sorted(sides, reverse=number % 2 == 1):
                print(json.dumps(row), file=sides[name].stdin, flush=True)
                times[name].append(float(sides[name].stdout.readline()))
    return {name: {"median": statistics.median(each), "mean": statistics.fmean(each)} for name, each in times.items()}


def table() -> str:
    rows = [
        [
            name,
            f"{run['now']['median']:.1f}",
            *(f"{run['before'][figure] / run['now'][figure]:.2f}×" for figure in ("median", "mean")),
        ]
        for name, run in Store("latency").read().items()
    ]
    return markdown(["Rows", "Median (ms)", "Speed against version 0.2, median", "Mean"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sets", nargs="*", default=SETS)
    given = parser.parse_args()
    sets = dev_sets(given.folder)
    for name in given.sets:
        Store("latency").once(name, {"against": SECOND_RELEASE}, measure, sets[name], given.folder)
    print(table())


if __name__ == "__main__":
    main()
