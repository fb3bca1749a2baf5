"""Excel workbooks. Every sheet with a text column is read."""

import datetime
import logging
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from dataset_scripts.formats import table
from dataset_scripts.formats.lines import MAX_DOCUMENT
from dataset_scripts.rows import Located, ReadOptions
from perturbation_aug.errors import UserError

logger = logging.getLogger(__name__)


def _shown(cell: Any) -> str:
    """The cell as the sheet shows it, for the kinds of value that typing a short text can turn into."""
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        if digits := re.fullmatch(r"(0+)(?:\.(0+))?(%?)", cell.number_format or ""):
            decimals = len(digits[2] or "")
            return f"{value * (100 if digits[3] else 1):0{len(digits[0]) - len(digits[3])}.{decimals}f}{digits[3]}"
        return f"{value:.15g}"
    if isinstance(value, datetime.datetime | datetime.time):
        return str(value).removesuffix(" 00:00:00").removesuffix(":00")
    return "" if value is None else str(value)


def _grid(sheet: Any) -> Iterator[table.Cells]:
    sheet.reset_dimensions()  # some programs store a wrong size, which would cut rows off
    width = 0
    for number, cells in enumerate(sheet.iter_rows(), 1):
        width = max(width, len(cells))
        yield number, [_shown(cell) for cell in cells] + [""] * (width - len(cells))


def read(path: Path, options: ReadOptions) -> Iterator[Located]:
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
        if size > MAX_DOCUMENT:
            raise UserError(f"{path} unpacks to more than {MAX_DOCUMENT:,} bytes.\n  Save the sheet as CSV.")
        with warnings.catch_warnings(action="ignore"):  # about styles, which we do not read
            book = openpyxl.load_workbook(path, read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError, SyntaxError):
        raise UserError(f"{path} is not a whole xlsx workbook.\n  Save it again, as xlsx or CSV.") from None
    try:
        filled = [sheet for sheet in book.worksheets if any(any(cells) for _, cells in _grid(sheet))]
        wanted = [
            sheet
            for sheet in filled
            if any(table.header_score(cells, options) for _, cells in islice(_grid(sheet), table.HEADER_WITHIN))
        ]
        for sheet in filled:
            if wanted and sheet not in wanted:
                logger.warning('%s: the sheet "%s" has no text column, so it is not read.', path, sheet.title)
                continue
            for place, record in table.records(_grid(sheet), f'{path}, sheet "{sheet.title}"', options):
                yield place, ({"sheet": sheet.title} | record if len(wanted) > 1 else record)
    finally:
        book.close()
