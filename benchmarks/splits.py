"""The command lines that benchmarks share."""

import argparse
from collections.abc import Callable, Iterable, Mapping
from fnmatch import fnmatch
from pathlib import Path
from typing import TypeVar

from benchmarks.store import Result, Store

Run = TypeVar("Run", bound=tuple[object, ...])


def chosen_runs(runs: Iterable[Run], about: str | None) -> tuple[Path, dict[str, Run]]:
    """The folder, and the runs that the patterns pick. A run's name is its parts, with "/" between them."""
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("folder", type=Path)
    parser.add_argument("patterns", nargs="*", default=["*"], help='such as "slurp/*"')
    given, named = parser.parse_args(), {"/".join(map(str, run)): run for run in runs}
    return given.folder, {name: run for each in given.patterns for name, run in named.items() if fnmatch(name, each)}


def run_on_a_split(
    store: str, runs: Mapping[str, Callable[[Path, str], Result]], table: Callable[[], str], about: str | None
) -> None:
    """For one that is explored on `dev` rows, and recorded on `test` rows."""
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
