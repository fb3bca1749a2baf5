"""The command lines that benchmarks share."""

import argparse
from collections.abc import Callable, Iterable, Mapping
from fnmatch import fnmatch
from pathlib import Path

from benchmarks.store import Result, Store

Run = tuple[object, ...]


def run_chosen(
    store: str,
    runs: Iterable[Run],
    measure: Callable[..., Result],
    about: str | None,
    settings_of: Callable[[Run], Result] = lambda run: {},
) -> None:
    """Record the runs that the patterns pick. `measure` gets a run's parts and the folder, and "/" joins its name."""
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("folder", type=Path)
    parser.add_argument("patterns", nargs="*", default=["*"], help='such as "slurp/*"')
    given, named = parser.parse_args(), {"/".join(map(str, run)): run for run in runs}
    for pattern in given.patterns:
        if not (chosen := [name for name in named if fnmatch(name, pattern)]):
            parser.error(f"no run is named {pattern}. The first is {next(iter(named))}.")
        for name in chosen:
            Store(store).once(name, settings_of(named[name]), measure, *named[name], given.folder)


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


def arguments_with_peers(about: str | None) -> argparse.Namespace:
    """The `folder`, the names of some `runs`, and the python of the `peers`."""
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("folder", type=Path)
    parser.add_argument("runs", nargs="*")
    parser.add_argument("--peers", required=True, help="the python of the peers' environment")
    return parser.parse_intermixed_args()
