"""How long one text waits at the server, beside each of the heaviest legal requests. Start it on a quiet machine.

    python -m benchmarks.sharing FOLDER

The other client sends its request again and again, from a process of its own.
"""

import argparse
import http.client
import json
import multiprocessing
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.corpora import SENTENCES, checkpoint_for, read
from benchmarks.store import Result, Store, markdown
from embrace_bert import export
from embrace_bert.server import limits
from embrace_core.languages import ENGLISH
from embrace_core.written_values import MOST_NAMES

SECONDS, PAUSE = 15, 0.02  # for each kind of request, and between two texts


class Load(NamedTuple):
    """`patience` is in seconds, after which the client goes away."""

    body: bytes
    route: str = "POST /predict"
    kind: str = "application/json"
    clients: int = 1
    patience: float = 600


def _loads(folder: Path, texts: list[str]) -> Iterator[tuple[str, Load]]:
    rng, words = Random(0), ENGLISH.common_words(30_000)[3000:]

    def as_json(**fields: object) -> bytes:
        return json.dumps(fields).encode()

    def names(number: int) -> list[str]:
        return ["VARIES", *(" ".join(rng.sample(words, 2)) for _ in range(number - 1))]

    rows = as_json(rows=[" and ".join(rng.sample(texts, 3)) for _ in range(limits.MOST_ROWS)])
    yield "1,990,000 commas", Load(as_json(text="turn on the TV" + "," * 1_990_000))
    yield "5,000 hypotheses", Load(as_json(text=texts[0], nbest=names(5000)))
    yield "1,000 rows, from two clients", Load(rows, clients=2)
    yield "1,000 rows, from four that go away", Load(rows, clients=4, patience=0.5)
    yield "90,000 names for one request", Load(as_json(text=texts[0], values={"contact": names(90_000)}))
    clip = min((folder / "real-speech" / "barista" / "audio").glob("*.opus"))
    yield "Sound, from two clients", Load(clip.read_bytes(), kind="audio/ogg", clients=2)
    yield "`PUT` of 200,000 names", Load(as_json(area=names(MOST_NAMES)), "PUT /values")


def _send(port: int, load: Load, number: int = 0) -> None:
    link = http.client.HTTPConnection("127.0.0.1", port, timeout=load.patience)
    with suppress(TimeoutError):
        link.request(*load.route.split(), load.body.replace(b"VARIES", b"%d" % number), {"Content-Type": load.kind})
        answer = link.getresponse()
        assert answer.status == 200 and answer.read(), answer.read()
    link.close()


def _keep_sending(port: int, load: Load) -> None:
    for number in count():
        _send(port, load, number)


def _waits(port: int, texts: list[str]) -> Result:
    taken, end = [], time.perf_counter() + SECONDS
    while (start := time.perf_counter()) < end:
        _send(port, Load(json.dumps({"text": texts[len(taken) % len(texts)]}).encode()))
        taken.append(1000 * (time.perf_counter() - start))
        time.sleep(PAUSE)
    return {
        "median": statistics.median(taken),
        "p99": statistics.quantiles(taken, n=100, method="inclusive")[-1],
        "longest": max(taken),
    }


def _beside(load: Load, model: Path, texts: list[str]) -> Result:
    """In a new server, so that nothing is left of the load before."""
    command = [sys.executable, "-m", "embrace_bert", "serve", str(model), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        port = int(server.stdout.readline().rpartition(":")[2])
        if load.kind != "application/json":
            _send(port, load)  # this loads the recogniser
        _send(port, Load(json.dumps({"rows": texts}).encode()))
        alone = _waits(port, texts)
        others = [multiprocessing.Process(target=_keep_sending, args=(port, load)) for _ in range(load.clients)]
        for each in others:
            each.start()
        beside = _waits(port, texts)
        assert all(each.is_alive() for each in others)
        for each in (*others, server):
            each.kill()
    return {"alone": alone, "beside": beside}


def measure(folder: Path) -> Result:
    texts = [row["text"] for row in read(SENTENCES / "home.jsonl")]
    with tempfile.TemporaryDirectory() as scratch:
        export(checkpoint_for("home", folder), Path(scratch, "int8"), int8=True)
        return {"loads": [[name, _beside(load, Path(scratch, "int8"), texts)] for name, load in _loads(folder, texts)]}


def table() -> str:
    rows = [
        [
            name,
            f"{each['alone']['median']:.1f}",
            *(f"{each['beside'][figure] / each['alone'][figure]:.1f}×" for figure in ("median", "p99")),
            f"{each['beside']['longest'] / each['alone']['median']:.1f}×",
        ]
        for run in Store("sharing").read().values()
        for name, each in run["loads"]
    ]
    waits = ["Median wait, against alone", "99th percentile", "Longest, against the median alone"]
    return markdown(["Beside", "Median alone (ms)", *waits], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    Store("sharing").once("home", {}, measure, parser.parse_args().folder)
    print(table())


if __name__ == "__main__":
    main()
