"""No output may land on an input."""

import os
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path

from dataset_scripts.outputs import our_files
from dataset_scripts.sources import Source
from embrace_core.errors import UserError


def _paths(given: object) -> Iterator[Path]:
    """A name may be a file, a folder, noises joined by "+", or module:function."""
    if isinstance(given, Source):
        yield from given.files()
    elif isinstance(given, list | tuple):
        yield from (path for each in given for path in _paths(each))
    elif isinstance(given, str | os.PathLike):
        name = os.fspath(given)
        module = name.rpartition(":")[0]
        yield from (Path(part) for part in {name, *name.split("+"), module, f"{module}.py"} if os.path.exists(part))


def _is_read(output: Path, source: Path) -> bool:
    source = source.resolve()
    if source.samefile(output) or (output.is_dir() and source in our_files(output)):
        return True
    if not source.is_dir() or not output.is_relative_to(source):
        return False
    # Of a folder that we wrote, a user's own files are no input. Of another model's, any may be.
    ours = our_files(source)
    if ours:
        return any(path.is_relative_to(output) for path in ours) or output.name.startswith(".embrace-bert")
    return (source / "config.json").is_file() and output.suffix != ".html"


def refuse_overwriting(inputs: Iterable[object], outputs: Iterable[str | os.PathLike[str] | None]) -> None:
    wanted = [Path(output) for output in outputs if output is not None]
    for left, right in combinations(wanted, 2):
        if left.resolve() == right.resolve():
            raise UserError(f"{left} is given for two outputs.\n  Write one of them to another path.")
    existing = [output for output in wanted if output.exists()]
    for source in (path for given in inputs for path in _paths(given)) if existing else ():
        for output in existing:
            if _is_read(output.resolve(), source):
                raise UserError(f"{output} is both the input and the output.\n  Write to another path.")
