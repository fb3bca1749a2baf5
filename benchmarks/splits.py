"""The command line of a benchmark that is explored on `dev` rows, and recorded on `test` rows."""

import argparse
from collections.abc import Callable, Mapping
from pathlib import Path

from benchmarks.store import Result, Store


def run_on_a_split(
    store: str, runs: Mapping[str, Callable[[Path, str], Result]], table: Callable[[], str], about: str | None
) -> None:
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("folder", type=Path)
    parser.add_argument("runs", nargs="*", default=list(runs))
    parser.add_argument("--split", choices=("dev", "test"), default="test", help="dev is printed, and not recorded")
    given = parser.parse_intermixed_args()
    for name in given.runs:
        if given.split == "dev":
            print(name, runs[name](given.folder, "dev"), flush=True)
        else:
            Store(store).once(name, {}, runs[name], given.folder, "test")
    print(table() if given.split == "test" else "")
