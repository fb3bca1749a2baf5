"""What `train` costs, beside the first release and beside busy programs. Start it on a quiet machine.

    python -m benchmarks.training_cost FOLDER [RUN ...]

FOLDER is that of `benchmarks.real_speech`. Each side runs the whole command with one thread, one after the other.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from random import Random

from benchmarks.corpora import CORPORA
from benchmarks.store import ROOT, Result, Store, released_code
from embrace_core.languages import ENGLISH

FIRST_RELEASE = "17c77a2"
COMPARED = ("chatbot", "barista", "banking77", "clinc150", "snips", "slurp")


def cost(code: Path, *arguments: object, threads: int | None = 1) -> Result:
    environment = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
    environment |= {"PYTHONPATH": str(code)} | ({"OMP_NUM_THREADS": str(threads)} if threads else {})
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "embrace_bert", "train", *map(str, arguments), "-o", "model"]
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=scratch, env=environment, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, command)
    seconds = time.perf_counter() - start
    return {"cpu_seconds": usage.ru_utime + usage.ru_stime, "seconds": seconds, "megabytes": usage.ru_maxrss / 1024}


def against_first_release(corpus: str, folder: Path) -> Result:
    data, values = CORPORA.get(corpus, (None, None))
    data = folder.resolve() / data if data else corpus
    with released_code(FIRST_RELEASE) as code:
        before = cost(code, data)
    return {"before": before, "now": cost(ROOT, data, *(("--values", folder.resolve() / values) if values else ()))}


def beside_busy_programs() -> Result:
    alone = cost(ROOT, "chatbot", threads=None)
    with ExitStack() as stack:
        for _ in range(2):
            stack.callback(subprocess.Popen([sys.executable, "-c", "while True: pass"]).kill)
        return {"alone": alone, "busy": cost(ROOT, "chatbot", threads=None)}


def many_labels() -> Result:
    """10,000 rows of random words, in 1,000 labels. Only its memory means anything."""
    rng, words = Random(0), ENGLISH.common_words(6000)
    rows = [
        {"text": " ".join([words[at % 1000 + 500], *rng.sample(words, 6)]), "label": at % 1000} for at in range(10_000)
    ]
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "rows.json").write_text(json.dumps(rows))
        return {"now": cost(ROOT, Path(scratch, "rows.json"), "--language", "en")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("runs", nargs="*", default=[*COMPARED, "busy", "labels"])
    given, store = parser.parse_args(), Store("training_cost")
    for run in given.runs:
        if run in ("busy", "labels"):
            store.once(run, {}, beside_busy_programs if run == "busy" else many_labels)
        else:
            store.once(run, {"against": FIRST_RELEASE}, against_first_release, run, given.folder)


if __name__ == "__main__":
    main()
