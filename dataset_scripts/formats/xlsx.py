"""Excel workbooks, as they show. Every visible sheet with a text column is read."""

import datetime
import logging
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from dataset_scripts.formats import table
from dataset_scripts.formats.lines import MAX_DOCUMENT
from dataset_scripts.formats.number_formats import shown_number, shown_time
from dataset_scripts.rows import Located, ReadOptions, find_columns
from embrace_core.errors import UserError, quoted
from embrace_core.rows import Record

if TYPE_CHECKING:
    from openpyxl.cell.read_only import ReadOnlyCell
    from openpyxl.worksheet._read_only import ReadOnlyWorksheet
    from openpyxl.worksheet._reader import WorkSheetParser

MOST_CELLS = 20_000_000
_ERROR = "\0"  # marks a cell such as #N/A, which no text in a workbook can hold

logger = logging.getLogger(__name__)


def _shown(cell: "ReadOnlyCell") -> str:
    value = cell.value
    if cell.data_type == "e":
        return f"{_ERROR}{value}"
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return shown_number(value, cell.number_format or "General")
    if isinstance(value, datetime.datetime | datetime.time | datetime.timedelta):
        return shown_time(value, cell.number_format or "General")
    # Excel stores a control character as _x000D_ and its like.
    text = re.sub(
        r"_x(00[01][0-9A-F]|005F)_",
        lambda match: chr(int(match[1], 16)).strip(_ERROR),
        "" if value is None else str(value),
    )
    return text.replace("\r\n", "\n")


def _parser(sheet: "ReadOnlyWorksheet", results: bool) -> "WorkSheetParser":
    """It gives only the cells that exist. openpyxl's public rows fill the gaps, which one far cell makes billions."""
    from openpyxl.worksheet._reader import WorkSheetParser

    book = sheet.parent
    return WorkSheetParser(
        sheet._get_source(), sheet._shared_strings, results, book.epoch, book._date_formats, book._timedelta_formats
    )


def _filled_cells(sheet: "ReadOnlyWorksheet") -> dict[int, dict[int, str]]:
    """By row and column. A merged cell stands in each of its rows that has anything else."""
    from openpyxl.cell.read_only import ReadOnlyCell

    rows: dict[int, dict[int, str]] = {}
    bare, parser = [], _parser(sheet, results=True)
    for (number, cells), (_, typed) in zip(parser.parse(), _parser(sheet, results=False).parse(), strict=True):
        for cell, source in zip(cells, typed, strict=True):
            text = _shown(ReadOnlyCell(sheet, **cell))
            if source["data_type"] == "f" and cell["value"] is None and cell["data_type"] == "n":
                text = str(getattr(source["value"], "text", source["value"]))
                bare.append(ReadOnlyCell(sheet, **cell).coordinate)
            if text.strip():
                rows.setdefault(number, {})[cell["column"]] = text
    for merged in parser.merged_cells.mergeCell if parser.merged_cells else ():
        if text := rows.get(merged.min_row, {}).get(merged.min_col, ""):
            below = range(merged.min_row + 1, merged.max_row + 1)
            for number in below if len(below) < len(rows) else list(rows):
                if number in below and number in rows:
                    rows[number][merged.min_col] = text
    if bare:
        logger.warning(
            'sheet "%s": formulas with no stored result are read as they were typed: %s. '
            "For their results, save the workbook from a spreadsheet program.",
            sheet.title,
            quoted(bare, 5),
        )
    return rows


def _grid(sheet: "ReadOnlyWorksheet", path: Path) -> list[table.Cells]:
    rows = _filled_cells(sheet)
    columns = sorted({column for cells in rows.values() for column in cells})
    if len(rows) * len(columns) > MOST_CELLS:
        raise UserError(f'{path}, sheet "{sheet.title}" has more than {MOST_CELLS:,} cells.\n  Remove unused columns.')
    return [(number, [cells.get(column, "") for column in columns]) for number, cells in sorted(rows.items())]


def _without_errors(record: Record, place: str, options: ReadOptions) -> Record:
    needed = find_columns(tuple(record), options).values()
    for column, value in record.items():
        if isinstance(value, str) and value.startswith(_ERROR):
            if column in needed:
                raise UserError(
                    f'{place}: the "{column}" cell shows the error {value[1:]}.\n  Mend its formula, or clear the row.'
                )
            record[column] = ""
    return record


def read(path: Path, options: ReadOptions) -> Iterator[Located]:
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
        if size > MAX_DOCUMENT:
            raise UserError(f"{path} unpacks to more than {MAX_DOCUMENT:,} bytes.\n  Save the sheet as CSV.")
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:  # they are about styles and extensions
            sheets = openpyxl.load_workbook(file, read_only=True).worksheets
            grids = {sheet.title: _grid(sheet, path) for sheet in sheets if sheet.sheet_state == "visible"}
    except (zipfile.BadZipFile, KeyError, SyntaxError):
        raise UserError(f"{path} is not a whole xlsx workbook.\n  Save it again, as xlsx or CSV.") from None
    if hidden := [sheet.title for sheet in sheets if sheet.title not in grids]:
        logger.info("%s: the hidden sheets %s are not read.", path, quoted(hidden))
    wanted = [
        title
        for title, grid in grids.items()
        if any(table.header_score(cells, options) for _, cells in grid[: table.HEADER_WITHIN])
    ]
    for title, grid in grids.items():
        if grid and wanted and title not in wanted:
            logger.warning('%s: the sheet "%s" has no text column, so it is not read.', path, title)
            continue
        for place, record in table.records(grid, f'{path}, sheet "{title}"', options, cells_are_sure=True):
            yield place, ({"sheet": title} if len(wanted) > 1 else {}) | _without_errors(record, place, options)
