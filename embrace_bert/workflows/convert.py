"""Rows from one format to another."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import cast

from dataset_scripts.formats import write_rows
from dataset_scripts.overwriting import refuse_overwriting
from dataset_scripts.sources import Source
from perturbation_aug.errors import UserError, unknown
from perturbation_aug.rows import Row


def without_columns(rows: Iterable[Row], columns: Sequence[str]) -> Iterator[Row]:
    seen: dict[str, object] = {}
    for row in rows:
        seen |= row
        yield cast(Row, {name: value for name, value in row.items() if name not in columns})
    if seen and (absent := [name for name in columns if name not in seen]):
        raise unknown("column", absent[0], seen)


def convert(data: Source, output: Path, tags: bool = False, drop: Sequence[str] = ()) -> int:
    """Gives the number of rows."""
    refuse_overwriting([data], [output])
    if "text" in drop:
        raise UserError("every row needs its text.\n  Leave out --drop text.")
    return write_rows(without_columns(data, drop), output, tags)
