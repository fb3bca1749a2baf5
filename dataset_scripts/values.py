"""The values file, and the same in Python, to a catalogue and back."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import NoReturn

from embrace_core.catalogue import Catalogue
from embrace_core.errors import UserError
from embrace_core.recent import recent_lists
from embrace_core.rows import Json
from embrace_core.slot_values import ANYTHING_ELSE, Entry, SlotValues

GivenValues = str | os.PathLike[str] | Mapping[str, Json]


def read_values(given: GivenValues | Catalogue) -> Catalogue:
    """From a YAML or JSON file or the same in Python, or from a table."""
    if isinstance(given, Catalogue):
        return given
    if not isinstance(given, str | os.PathLike):
        return Catalogue.parse(given)
    if not os.path.isfile(given):
        raise UserError(f"there is no values file {os.fspath(given)}.\n  Give a YAML, JSON, CSV or xlsx file.")
    from dataset_scripts.value_tables import is_table, read_table, with_tables
    from dataset_scripts.value_trees import read_value_tree

    path = Path(given)
    tree = read_table(path) if is_table(path) else with_tables(read_value_tree(path), path)
    return Catalogue.parse(tree, os.fspath(given))


def read_recurring_values(given: GivenValues | Catalogue) -> Catalogue:
    """For values that may come with every request. A list that was seen lately is not checked again."""
    if not isinstance(given, Mapping):
        return read_values(given)
    return Catalogue({str(slot): _recent(str(slot), json.dumps(each, default=_refuse)) for slot, each in given.items()})


@recent_lists
def _recent(slot: str, as_json: str) -> SlotValues:
    return Catalogue.parse({slot: json.loads(as_json)}).slots[slot]


def _refuse(given: object) -> NoReturn:
    raise UserError(f"the values hold a {type(given).__name__}.\n  Give only texts, in lists and dicts.")


def values_as_text(catalogue: Catalogue, as_json: bool) -> str:
    """In the shortest form that reads back the same."""
    import yaml

    without_ids = {
        slot: listed.names + [ANYTHING_ELSE] * listed.is_open
        for slot, listed in catalogue.lists.items()
        if not listed.otherwise and all(entry == Entry(entry.id, (entry.id,)) for entry in listed.entries)
        if ANYTHING_ELSE not in listed.by_id
    }
    short = {**catalogue.written(), **without_ids}
    if as_json:
        return json.dumps(short, indent=1, ensure_ascii=False) + "\n"
    return yaml.safe_dump(short, allow_unicode=True, sort_keys=False)
