"""A grid of cells to records, for CSV, TSV and spreadsheets."""

import json
import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from dataset_scripts.rows import ALIASES, Located, ReadOptions, find_columns, fold
from embrace_core.errors import UserError, quoted
from embrace_core.rows import CONTEXT_KEYS, Json, Record

# A line's number and its cells.
Cells = tuple[int, list[str]]

HEADER_WITHIN = 30

logger = logging.getLogger(__name__)
_FORMULA = re.compile(r"'*[=+\-@]")


def guard(cell: str) -> str:
    """Keep a spreadsheet from running the cell as a formula. Reading undoes it."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def header_score(cells: list[str], options: ReadOptions) -> int:
    """How many parts of a row these cells name, or 0 where the text is not among them."""
    names = {fold(cell) for cell in cells}
    wanted = dict(ALIASES)
    for part, chosen in (("text", options.text_column), ("label", options.label_column)):
        if chosen:
            wanted[part] = (fold(chosen),)
    parts = {part for part, aliases in wanted.items() if names.intersection(aliases)}
    return len(parts) if parts & {"text", "tokens"} else 0


def _find_header(top: list[Cells], options: ReadOptions) -> int:
    """A title is a line with fewer filled cells than the header below it."""
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in top]
    scores = [header_score(cells, options) for _, cells in top]
    for at, score in enumerate(scores):
        if score > 1 or (score and all(count < filled[at] for count in filled[:at]) and max(scores) == 1):
            return at
    return next((at for at, count in enumerate(filled) if count > 1), 0)


def records(grid: Iterable[Cells], name: str, options: ReadOptions, cells_are_sure: bool = False) -> Iterator[Located]:
    """In a workbook `cells_are_sure`: one beyond the header is a note, and not the sign of a missing quote."""
    lines = ((number, cells) for number, cells in grid if any(map(str.strip, cells)))
    top = list(islice(lines, HEADER_WITHIN))
    if not top:
        return
    at = _find_header(top, options)
    header_line, header = top[at][0], [unguard(cell.strip()) for cell in top[at][1]]
    named = [cell for cell in header if cell]
    try:
        if len(set(named)) < len(named):
            raise UserError(
                f"two columns are both named {quoted({cell for cell in named if named.count(cell) > 1})}. Rename one."
            )
        columns = find_columns(tuple(named), options)
    except UserError as error:
        raise UserError(f"{name}, line {header_line}: {error}") from None
    if at:
        logger.info("%s: the header is on line %d, and the lines above it are taken for a title.", name, header_line)
    needed = max(position for position, cell in enumerate(header) if cell) + 1
    for number, cells in chain(top[at + 1 :], lines):
        place = f"{name}, line {number}"
        if cells_are_sure and not any(cell.strip() for cell, column in zip(cells, header, strict=True) if column):
            continue
        if not cells_are_sure and (len(cells) < needed or any(map(str.strip, cells[needed:]))):
            fix = (
                "Put quotes around a cell that holds the separator."
                if len(cells) > needed
                else "Add the missing cells."
            )
            raise UserError(f"{place}: the row has {len(cells)} cells, but the header has {needed}.\n  {fix}")
        if len(named) > 1 and cells[0].strip() == header[0] and [cell.strip() for cell in cells] == header:
            logger.warning("%s repeats the header, and is read as a row. Delete it if two files were joined.", place)
        yield place, _record(header, cells, columns, place)


def _record(header: list[str], cells: list[str], columns: dict[str, str], place: str) -> Record:
    record: Record = {}
    for position, (column, cell) in enumerate(zip(header, cells, strict=False)):
        if column or cell.strip():
            record[column or f"column {position + 1}"] = unguard(cell.strip())
    for part in ("slots", "nbest", "tokens", "tags", "reference"):
        if part in columns:
            cell = record[columns[part]]
            if not cell:
                record[columns[part]] = None
            elif part in ("slots", "nbest") or (part != "reference" and "tokens" in columns and "tags" in columns):
                record[columns[part]] = _list_cell(cell, part, place)
    if record.get(columns.get("commands", ""), "").startswith(("[]", "[{")):
        record[columns["commands"]] = _list_cell(record[columns["commands"]], "commands", place)
    is_ours = any(f'"{key}"' in record.get("context", "") for key in CONTEXT_KEYS)
    for column in ("context", "requires_context", "excludes_context"):
        if record.get(column, "").startswith("{") and (column != "context" or is_ours):
            with suppress(ValueError, RecursionError):  # then it is a column of the user's own
                record[column] = json.loads(record[column])
    if (
        record.get(columns.get("slots", ""))
        and "text" in columns
        and cells[header.index(columns["text"])][:1].isspace()
    ):
        raise UserError(
            f"{place}: the text starts with a space, so it is unclear where its slots count from.\n  Remove the space."
        )
    return record


def _list_cell(cell: str, part: str, place: str) -> Json:
    if part in ("tokens", "tags") and not cell.startswith(('["', "[]")):
        return cell.split()
    try:
        return json.loads(cell)
    except (ValueError, RecursionError):
        raise UserError(
            f"{place}: the {part} cell is not valid JSON.\n  Write a JSON list there, or rename the column."
        ) from None
