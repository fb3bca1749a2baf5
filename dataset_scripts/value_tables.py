"""A list as people keep it: a CSV file or a workbook, with a name, an id and attributes on each line."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from dataset_scripts.formats import extension, read_path
from dataset_scripts.rows import ReadOptions, fold
from embrace_core.errors import UserError
from embrace_core.rows import Json, Record
from embrace_core.slot_values import ANYTHING_ELSE
from embrace_core.written_values import LONGEST_NAME, MOST_NAMES

_EXTENSIONS = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".numbers")
_IDS, _ALIASES = ("id", "entity_id"), ("aliases", "synonyms")
_COLUMNS = ReadOptions(text_column="name", label_column="name")


def is_table(path: Path) -> bool:
    return extension(path) in _EXTENSIONS


def _lines(path: Path) -> Iterator[tuple[str, Record]]:
    try:
        for place, record in read_path(path, _COLUMNS):
            yield place, {fold(column): cell for column, cell in record.items() if cell and isinstance(cell, str)}
    except UserError as error:
        raise UserError(str(error).replace("Correct --text-column.", "Put that above the names.")) from None


def read_table(path: Path, only_slot: str | None = None) -> Record:
    """As a values file would hold it. A line's slot is in its column "slot", or is named as its sheet or the file."""
    slots: Record = {}
    for count, (place, cells) in enumerate(_lines(path), 1):
        if count > MOST_NAMES:
            raise UserError(f"{path} has more than {MOST_NAMES:,} lines.\n  Give only those that this user has.")
        if "name" not in cells or any(len(cell) > LONGEST_NAME for column, cell in cells.items() if column == "name"):
            raise UserError(
                f"{place}: a name must have 1 to {LONGEST_NAME} characters.\n  Mend it, or remove the line."
            )
        sheet = cells.pop("sheet", only_slot or path.name.partition(".")[0])
        entries = slots.setdefault(cells.pop("slot", sheet), {})
        if cells["name"] == ANYTHING_ELSE:
            entries[ANYTHING_ELSE] = []
        else:
            _add(entries, cells, place)
    if not slots:
        raise UserError(f"{path} has no names.\n  Add one line for each entry, below the header.")
    return slots


def _add(entries: Record, cells: Record, place: str) -> None:
    """Without ids, namesakes that differ in an attribute are told apart by it."""
    aliases = (alias.strip() for column in _ALIASES for alias in re.split(r"[;|\n]", cells.pop(column, "")))
    names, ids = [cells.pop("name"), *filter(None, aliases)], [each for each in _IDS if each in cells]
    key = cells.pop(ids[0]) if ids else names[0]
    # Notes and addresses are no attributes.
    attributes = {column: cell for column, cell in cells.items() if len(cell) <= LONGEST_NAME and column != "names"}
    if key == ANYTHING_ELSE:
        raise UserError(f'{place}: "*" cannot be an id.\n  Give another.')
    if not ids and key in entries and entries[key] | {"names": []} != attributes | {"names": []}:
        key = f"{key} ({', '.join(attributes.values())})"
    known = entries.setdefault(key, {"names": []})
    if differing := [column for column in attributes if known.get(column, attributes[column]) != attributes[column]]:
        raise UserError(f'{place}: an earlier line gives "{key[:60]}" another {differing[0]}.\n  Give each its own id.')
    known |= attributes | {"names": list(dict.fromkeys([*known["names"], *names]))}


def with_tables(tree: Json, source: Path) -> Json:
    """In a values file, a slot may name a table beside it."""
    if not isinstance(tree, dict):
        return tree
    found = dict(tree)
    for slot, given in tree.items():
        if isinstance(given, str) and is_table(path := source.parent / given):
            if not os.path.isfile(path):
                raise UserError(
                    f'{source}, slot "{slot}": there is no file {path}.\n  Give its path from the values file.'
                )
            if slot not in (tables := read_table(path, slot)):
                raise UserError(
                    f'{path} has no line for the slot "{slot}".\n  Name its sheet so, or mend its column "slot".'
                )
            found[slot] = tables[slot]
    return found
