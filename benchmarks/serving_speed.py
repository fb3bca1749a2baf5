"""What the server and a long list cost, each beside plain one-row calls in the same run."""

import asyncio
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from pathlib import Path
from random import Random

from benchmarks.store import Result
from embrace_bert import load
from embrace_bert.understanding.prediction import Prediction
from embrace_core.languages import ENGLISH

CLIENTS, REQUESTS, NAMES = 50, 5000, 10_000


async def _client(port: int, texts: Sequence[str]) -> list[tuple[Prediction, float]]:
    """Bare HTTP on one connection, so that the clients take little from the server's processor."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    answers = []
    for text in texts:
        body, start = json.dumps({"text": text}).encode(), time.perf_counter()
        writer.write(b"POST /predict HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))
        head = await reader.readuntil(b"\r\n\r\n")
        reply = await reader.readexactly(int(head.split(b"content-length: ")[1].split(b"\r")[0]))
        answers.append((json.loads(reply), time.perf_counter() - start))
    writer.close()
    return answers


async def _crowd(port: int, texts: Sequence[str]) -> list[Prediction]:
    each = len(texts) // CLIENTS
    parts = await asyncio.gather(*(_client(port, texts[at : at + each]) for at in range(0, len(texts), each)))
    return [answer for part in parts for answer, _ in part]


def _timed(predict: Callable[[str], Prediction], texts: Sequence[str]) -> list[tuple[Prediction, float]]:
    answers = []
    for text in texts:
        start = time.perf_counter()
        answers.append((predict(text), time.perf_counter() - start))
    return answers


def _median_ms(answers: Sequence[tuple[Prediction, float]]) -> float:
    return 1000 * statistics.median(seconds for _, seconds in answers)


def server(export: Path, texts: Sequence[str]) -> Result:
    model, many = load(export), list(islice(cycle(texts), REQUESTS))
    _timed(model.predict, texts)
    direct = _timed(model.predict, many)
    command = [sys.executable, "-m", "embrace_bert", "serve", export, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            port = int(process.stdout.readline().rpartition(":")[2])
            asyncio.run(_client(port, texts))
            alone = asyncio.run(_client(port, texts))
            start = time.perf_counter()
            served = asyncio.run(_crowd(port, many))
            seconds = time.perf_counter() - start
        finally:
            process.terminate()
    return {
        "equal": sum(answer == expected for answer, (expected, _) in zip(served, direct, strict=True)),
        "rate": REQUESTS / seconds,
        "direct_rate": REQUESTS / sum(taken for _, taken in direct),
        "latency": _median_ms(alone),
        "direct_latency": _median_ms(direct),
    }


def long_list(export: Path, slot: str) -> Result:
    """Each request is new, so no cache answers it."""
    rng, words = Random(0), ENGLISH.common_words(30_000)[3000:]
    names = [" ".join(rng.sample(words, 2)) for _ in range(NAMES)]
    texts = [f"Call {name[:-1]}." for name in rng.sample(names, 300)]
    short = load(export, values={slot: names[:10]})
    start = time.perf_counter()
    long = short.adjusted({slot: names})
    indexing = time.perf_counter() - start
    return {
        "indexing": indexing,
        "latency": _median_ms(_timed(long.predict, texts)),
        "short_latency": _median_ms(_timed(short.predict, texts)),
    }
