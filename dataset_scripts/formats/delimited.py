"""CSV and TSV, with any of the usual separators."""

import csv
import json
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from dataset_scripts.formats import table
from dataset_scripts.formats.lines import MAX_LINE, create_text, numbered_lines
from dataset_scripts.formats.losses import cannot_hold
from dataset_scripts.formats.spool import spooled
from dataset_scripts.rows import Located, ReadOptions
from embrace_core.errors import UserError
from embrace_core.rows import Json, Row

Lines = Iterator[tuple[int, str]]

_SEPARATORS = ",;\t|"
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?\s*$')
_TAB_CELL = re.compile(r'(?:"((?:[^"]|"")*+)"|([^\t\r\n]*))(\t|\r?\n?\Z)')
_MAX_CELL_LINES = 100

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))


def find_separator(top: list[str], options: ReadOptions, default: str) -> tuple[str, int]:
    """The separator under which some line reads best as a header, and that header's score."""

    def fit(separator: str) -> tuple[int, int]:
        grid = [[cell.strip().strip('"') for cell in line.split(separator)] for line in top if line.strip()]
        score, width = max(((table.header_score(cells, options), len(cells)) for cells in grid), default=(0, 0))
        return score, width if score else sorted(map(len, grid))[len(grid) // 2] if grid else 0

    best = max(default + _SEPARATORS, key=fit)
    return best, fit(best)[0]


def read(path: Path, options: ReadOptions) -> Iterator[Located]:
    lines = numbered_lines(path, options.encoding)
    top = list(islice(lines, table.HEADER_WITHIN))
    if top and (hint := _SEPARATOR_HINT.match(top[0][1])):
        separator, top = hint[1], top[1:]
    else:
        separator, _ = find_separator([line for _, line in top], options, "," if ".csv" in path.name.lower() else "\t")
    lines = chain(top, lines)
    grid = _tab_grid(lines, path) if separator == "\t" else _quoted_grid(lines, separator, path)
    return table.records(grid, str(path), options)


def _quoted_grid(lines: Lines, separator: str, path: Path) -> Iterator[table.Cells]:
    taken: list[int] = []
    spaced = re.compile(f'(?<=")[ \\t]+(?={re.escape(separator)}|\\r?$)')

    def feed() -> Iterator[str]:
        for number, line in lines:
            taken.append(number)
            yield _close_up(line, spaced) if len(taken) == 1 and '" ' in line else line

    try:
        for cells in csv.reader(feed(), delimiter=separator, strict=True, skipinitialspace=True):
            yield taken[0], cells
            taken.clear()
    except csv.Error:
        raise UserError(
            f"{path}, line {taken[0]}: a quote opens a cell, but does not close at the cell's end.\n"
            '  Put quotes around the whole cell, and double those inside it: "say ""hi"" to me".'
        ) from None


def _close_up(line: str, spaced: re.Pattern[str]) -> str:
    """Remove spaces between a closing quote and the separator, which the csv module would reject."""
    counted = quotes = 0

    def outside_quotes(match: re.Match[str]) -> str:
        nonlocal counted, quotes
        counted, quotes = match.start(), quotes + line.count('"', counted, match.start())
        return match[0] if quotes % 2 else ""

    return spaced.sub(outside_quotes, line)


def _tab_cells(text: str) -> list[str] | None:
    """Split one record, or give None where the text holds more. A quote counts only around a whole cell."""
    cells, at = [], 0
    while match := _TAB_CELL.match(text, at):
        cells.append(match[2] if match[1] is None else match[1].replace('""', '"'))
        if match[3] != "\t":
            return cells
        at = match.end()
    return None


def _tab_grid(lines: Lines, path: Path) -> Iterator[table.Cells]:
    """Spreadsheets quote tab-separated cells, and scripts do not, so a stray quote must not swallow rows."""
    ahead: deque[tuple[int, str]] = deque()
    width = 1
    while item := ahead.popleft() if ahead else next(lines, None):
        number, line = item
        cells = _tab_cells(line) or []
        if line.count('"') % 2:
            spanned, size = [line], len(line)
            while size < MAX_LINE and (len(spanned) == 1 or not spanned[-1].count('"') % 2):
                ahead.extend(islice(lines, 1) if len(spanned) > len(ahead) else ())
                if len(spanned) > len(ahead):
                    break
                spanned.append(ahead[len(spanned) - 1][1])
                size += len(spanned[-1])
            whole_rows = width > 1 and all(part.count("\t") + 1 >= width for part in spanned if part.strip())
            if len(spanned) > 1 and not whole_rows and (joined := _tab_cells("".join(spanned))):
                if len(spanned) > _MAX_CELL_LINES:
                    raise UserError(
                        f"{path}, line {number}: a quote opens a cell that runs over {len(spanned)} lines, and at most "
                        f"{_MAX_CELL_LINES} are read as one.\n  Remove a stray quote, or save the file as CSV or JSONL."
                    )
                cells = joined
                for _ in spanned[1:]:
                    ahead.popleft()
        width = max(width, len(cells))
        yield number, cells


def _cell(value: Json) -> str:
    if value is None:
        return ""
    return table.guard(
        json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, list | dict | bool) else str(value)
    )


def write(rows: Iterable[Row], path: Path, separator: str) -> None:
    name = "TSV" if separator == "\t" else "CSV"
    with spooled(rows, path) as spool, create_text(path) as file:
        writer = csv.writer(file, delimiter=separator)
        # A spreadsheet set to split at semicolons would find a formula behind an unquoted one.
        quoting_writer = csv.writer(file, delimiter=separator, quoting=csv.QUOTE_ALL)
        writer.writerow(map(table.guard, spool.columns))
        for number, row in enumerate(chain.from_iterable(spool.batches()), 1):
            cells = [_cell(row.get(column)) for column in spool.columns]
            joined = "".join(cells)
            if not joined or row.get("reference") == "":
                raise cannot_hold(name, number, "an empty row or reference, which would read back as none")
            if "\0" in joined or any(cell != cell.strip() for cell in cells):
                raise cannot_hold(name, number, "spaces around a cell's text, or a NUL character")
            breaks = joined.count("\n") + joined.count("\r")
            if separator == "\t" and breaks and ("\t" in joined or breaks >= _MAX_CELL_LINES):
                raise cannot_hold(name, number, "these line breaks inside a cell")
            (quoting_writer if ";" in joined else writer).writerow(cells)
