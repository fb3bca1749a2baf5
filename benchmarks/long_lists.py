"""One utterance with 100,000 entries that have attributes, beside ten. Start it on a quiet machine.

    python -m benchmarks.long_lists FOLDER

The two take turns on an int8 export of the house model, and no utterance comes twice.
"""

import argparse
import statistics
import tempfile
import time
import tracemalloc
from pathlib import Path
from random import Random

from benchmarks.corpora import checkpoint_for
from benchmarks.store import Result, Store, markdown
from embrace_bert import export, load
from embrace_bert.understanding.candidates.lists import NameIndex
from embrace_core.catalogue import Catalogue
from embrace_core.languages import ENGLISH
from embrace_core.rows import Record

ENTRIES, ROOMS, UTTERANCES = 100_000, 2000, 300
SHARED_NAMES = ("ceiling light", "TV", "radio", "extractor", "floor lamp")


def building(rng: Random) -> Record:
    """Each room has the same five things, and the rest have names of their own."""
    words = ENGLISH.common_words(30_000)[3000:]
    rooms = [f"{word} room" for word in rng.sample(words, ROOMS)]
    named = [(name, room) for room in rooms for name in SHARED_NAMES]
    named += [(" ".join(rng.sample(words, 2)), rng.choice(rooms)) for _ in range(ENTRIES - len(named))]
    kinds = ("light", "switch", "fan", "media")
    devices = {
        f"device.{at}": {"names": [name], "kind": rng.choice(kinds), "area": room}
        for at, (name, room) in enumerate(named)
    }
    return {"name": devices, "area": rooms}


def _requests(devices: list[tuple[str, Record]], rng: Random) -> list[tuple[str, str]]:
    """A third each: a shared name with its room, a name of its own, and one that lacks its last letter."""
    shared, own, made = devices[: ROOMS * len(SHARED_NAMES)], devices[ROOMS * len(SHARED_NAMES) :], []
    for at in range(UTTERANCES):
        key, device = rng.choice(own if at % 3 else shared)
        name = device["names"][0]
        made.append((key, f"Turn on the {(f'{name} in the ' + device['area'], name, name[:-1])[at % 3]}."))
    return made


def _index_megabytes(values: Record) -> tuple[float, float]:
    """What the entries and their index hold, and the most while they are built."""
    tracemalloc.start()
    index = NameIndex(Catalogue.parse(values).lists["name"], ENGLISH)
    held, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del index
    return held / 1e6, peak / 1e6


def measure(folder: Path) -> Result:
    rng = Random(0)
    values = building(rng)
    devices = list(values["name"].items())
    with tempfile.TemporaryDirectory() as scratch:
        export(checkpoint_for("house", folder), Path(scratch, "int8"), int8=True)
        short = load(Path(scratch, "int8"), values={"name": dict(devices[:10]), "area": values["area"][:2]})
    start = time.perf_counter()
    long = short.adjusted(values)
    indexing, right, times = time.perf_counter() - start, 0, {"long": [], "short": []}
    for at, (key, text) in enumerate(_requests(devices, rng)):
        for name, model in sorted({"long": long, "short": short}.items(), reverse=at % 2 == 1):
            start = time.perf_counter()
            commands = model.predict(text)["commands"]
            times[name].append(1000 * (time.perf_counter() - start))
            right += name == "long" and any(slot.get("resolved") == key for each in commands for slot in each["slots"])
    held, peak = _index_megabytes(values)
    medians = {name: statistics.median(each) for name, each in times.items()}
    return {**medians, "right": right / UTTERANCES, "indexing": indexing, "megabytes": held, "peak_megabytes": peak}


def table() -> str:
    rows = [
        [
            f"{run['long']:.1f}",
            f"{run['long'] / run['short']:.2f}×",
            f"{100 * run['right']:.0f}",
            f"{run['indexing']:.0f}",
            f"{run['megabytes']:.0f} / {run['peak_megabytes']:.0f}",
        ]
        for run in Store("long_lists").read().values()
    ]
    return markdown(
        ["Median (ms)", "Time against ten entries", "Right", "Indexing (s)", "Index / while built (MB)"], rows
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    Store("long_lists").once("house", {"entries": ENTRIES}, measure, parser.parse_args().folder)
    print(table())


if __name__ == "__main__":
    main()
