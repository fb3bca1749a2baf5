"""Look at data before training on it."""

from dataset_scripts.inspection import Inspection, inspect_rows
from dataset_scripts.sources import Source


def check(data: Source, test: str | None = None) -> Inspection:
    rows = data.located()
    held_out = data.held_out_splits() if test is None else [data.beside(test, "test").located()]
    return inspect_rows(rows, held_out)
