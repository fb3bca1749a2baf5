"""Excel workbooks. Every sheet with a text column is read."""

import datetime
import logging
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from dataset_scripts.formats import table
from dataset_scripts.formats.lines import MAX_DOCUMENT
from dataset_scripts.rows import Located, ReadOptions
from perturbation_aug.errors import UserError, quoted
from perturbation_aug.rows import Json

logger = logging.getLogger(__name__)


def _shown(cell: Json) -> str:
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


def _grid(sheet: Json, formulas: Json = None) -> Iterator[table.Cells]:
    """`formulas` is the same sheet as it was typed, for the cells that no spreadsheet program has worked out."""
    width, typed, bare = 0, formulas and _rows(formulas), []
    for number, cells in enumerate(_rows(sheet), 1):
        shown = list(map(_shown, cells))
        for at, source in enumerate(next(typed) if typed else ()):
            if source.data_type == "f" and cells[at].value is None and cells[at].data_type == "n":
                shown[at] = str(getattr(source.value, "text", source.value))
                bare.append(source.coordinate)
        width = max(width, len(cells))
        yield number, shown + [""] * (width - len(cells))
    if bare:
        logger.warning(
            'sheet "%s": formulas with no stored result are read as they were typed: %s. '
            "For their results, save the workbook from a spreadsheet program.",
            sheet.title,
            quoted(bare, 5),
        )


def _rows(sheet: Json) -> Json:
    sheet.reset_dimensions()  # some programs store a wrong size, which would cut rows off
    return sheet.iter_rows()


def read(path: Path, options: ReadOptions) -> Iterator[Located]:
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
        if size > MAX_DOCUMENT:
            raise UserError(f"{path} unpacks to more than {MAX_DOCUMENT:,} bytes.\n  Save the sheet as CSV.")
        with warnings.catch_warnings(action="ignore"):  # about styles, which we do not read
            book, typed = (openpyxl.load_workbook(path, read_only=True, data_only=only) for only in (True, False))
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
            grid = _grid(sheet, typed[sheet.title])
            for place, record in table.records(grid, f'{path}, sheet "{sheet.title}"', options):
                yield place, ({"sheet": sheet.title} | record if len(wanted) > 1 else record)
    finally:
        book.close()
        typed.close()
