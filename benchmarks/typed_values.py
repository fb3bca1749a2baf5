"""Typed values against Duckling's examples and our own phrases, and their speed. Start it on a quiet machine.

    python -m benchmarks.typed_values FOLDER [--mistakes]

Every second row is `dev`, whose mistakes may be read. The others are `test`.
"""

import argparse
import json
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

from benchmarks.store import ROOT, Result, Store, markdown
from embrace_bert import read_value
from embrace_core.languages import CODES, get_language
from embrace_core.rows import Record
from embrace_core.typed import TYPES
from embrace_core.typed.examples import example_of
from embrace_core.typed.grammar.phrases import LONGEST_VALUE, whole_phrase
from embrace_core.typed.grammar.rules import grammar_of

SENTENCES = ROOT / "benchmarks" / "sentences"
HARD_TEXTS = 40  # of each kind, for each type and language


def rows_of(folder: Path, code: str) -> list[Record]:
    return [json.loads(line) for line in (folder / "typed" / f"{code}.jsonl").read_text("utf-8").splitlines()]


def outcome(row: Record) -> str:
    value = read_value(row["words"], row["type"], row["language"], row["now"])
    if value is None:
        return "null" if row["right"] else "right"
    return "right" if value in row["right"] else "wrong"


def milliseconds(words: str, type_name: str, code: str) -> float:
    """With the grammar loaded, and no phrase remembered."""
    whole_phrase.cache_clear()
    start = time.perf_counter()
    read_value(words, type_name, code)
    return 1000 * (time.perf_counter() - start)


def hard_texts(type_name: str, code: str) -> Iterator[str]:
    """As long as a value may be, and of words that the grammar knows: one again and again, a few, or whole values."""
    rng, words = Random(0), sorted(grammar_of(code, TYPES[type_name].category).words)
    for _ in range(HARD_TEXTS):
        values = [example_of(type_name, get_language(code), rng) for _ in range(LONGEST_VALUE)]
        few = [*rng.sample(words, 2), str(rng.randint(0, 12))]
        for pieces in ([rng.choice(few)] * LONGEST_VALUE, rng.choices(few, k=LONGEST_VALUE), values):
            yield " ".join(pieces)[:LONGEST_VALUE].rpartition(" ")[0]


def measure(folder: Path, code: str) -> Result:
    rows = rows_of(folder, code)
    outcomes = list(map(outcome, rows))
    for type_name in TYPES:
        read_value("1", type_name, code)
    return {
        "dev": Counter(outcomes[::2]),
        "test": Counter(outcomes[1::2]),
        "own": Counter(map(outcome, rows_of(SENTENCES, code)[1::2])),
        "median": statistics.median(milliseconds(row["words"], row["type"], code) for row in rows),
        "slowest": max(milliseconds(text, name, code) for name in TYPES for text in hard_texts(name, code)),
    }


def table() -> str:
    def shares(counts: Counter[str]) -> str:
        return " / ".join(f"{100 * counts[name] / counts.total():.1f}" for name in ("right", "wrong"))

    rows = []
    for code, run in Store("typed_values").read().items():
        every = Counter(run["dev"]) + Counter(run["test"])
        scores = map(shares, (every, Counter(run["test"]), Counter(run["own"])))
        times = (f"{run['median']:.2f}", f"{run['slowest']:.0f}")
        rows.append([get_language(code).words["name"], str(every.total()), *scores, *times])
    header = [
        "Right / wrong",
        "Rows",
        "Duckling's",
        "Their `test` half",
        "Our own, `test`",
        "Median (ms)",
        "Slowest (ms)",
    ]
    return markdown(header, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--mistakes", action="store_true", help="print the `dev` rows that are not right, and stop")
    given = parser.parse_args()
    for code in CODES:
        if given.mistakes:
            for row in (*rows_of(given.folder, code)[::2], *rows_of(SENTENCES, code)[::2]):
                if (found := outcome(row)) != "right":
                    value = read_value(row["words"], row["type"], row["language"], row["now"])
                    print(code, found, row["type"], repr(row["words"]), value, *row["right"])
        else:
            Store("typed_values").once(code, {}, measure, given.folder, code)
    print("" if given.mistakes else table())


if __name__ == "__main__":
    main()
