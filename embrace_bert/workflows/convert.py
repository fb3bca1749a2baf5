"""Rows from one format to another."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import cast

from dataset_scripts.formats import write_rows
from dataset_scripts.outputs import whole_file
from dataset_scripts.overwriting import refuse_overwriting
from dataset_scripts.sources import Source
from dataset_scripts.values import read_values, values_as_text
from embrace_core.catalogue import Catalogue
from embrace_core.errors import UserError, unknown
from embrace_core.rows import Row

logger = logging.getLogger(__name__)


def without_columns(rows: Iterable[Row], columns: Sequence[str]) -> Iterator[Row]:
    seen: dict[str, object] = {}
    for row in rows:
        seen |= row
        yield cast(Row, {name: value for name, value in row.items() if name not in columns})
    if seen and (absent := [name for name in columns if name not in seen]):
        raise unknown("column", absent[0], seen)


def convert(
    data: Source,
    output: Path,
    tags: bool = False,
    drop: Sequence[str] = (),
    values: str | None = None,
    values_output: Path | None = None,
) -> int:
    """Gives the number of rows. `values` fill templates' open lists, and join the data's in `values_output`."""
    refuse_overwriting([data, values], [output, values_output])
    if "text" in drop:
        raise UserError("every row needs its text.\n  Leave out --drop text.")
    given = None if values is None else read_values(values)
    data = data.filled_with(given)
    if values_output is None:
        if data.values(()):
            logger.warning("%s has lists of values, which rows cannot hold. Keep them with --values-output.", data.name)
        return write_rows(without_columns(data, drop), output, tags)
    if values_output.suffix.lower() not in (".json", ".yaml", ".yml"):
        raise UserError(f"cannot write {values_output} in the format of its extension.\n  Use .yaml or .json.")
    with whole_file(values_output) as draft:  # so that it appears only if the rows do
        draft.write_text(
            values_as_text(data.values(data) | (given or Catalogue()), values_output.suffix.lower() == ".json"), "utf-8"
        )
        return write_rows(without_columns(data, drop), output, tags)
