"""Slot values: for each slot a built-in type, or ids with their names."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path

from perturbation_aug.errors import UserError, unknown
from perturbation_aug.languages import CODES, get_language
from perturbation_aug.languages.typed import READERS
from perturbation_aug.rows import Json, Row

Entries = dict[str, list[str]]
Values = dict[str, str | Entries]
GivenValues = str | os.PathLike[str] | Mapping[str, Json]

LONGEST_NAME = 200
MOST_NAMES = 200_000
_SHAPES = "Give each slot a type such as number, a list of names, or ids with a list of names for each."


def read_values(given: GivenValues) -> Values:
    """From a YAML or JSON file, or from the same in Python."""
    from dataset_scripts.formats.yaml_files import read_tree

    where, tree = "the values", given
    if isinstance(given, str | os.PathLike):
        if not os.path.isfile(given):
            raise UserError(f"there is no values file {os.fspath(given)}.\n  Give a YAML or JSON file.")
        where, tree = os.fspath(given), read_tree(Path(given))
    if not isinstance(tree, Mapping):
        raise UserError(f"{where}: expected the names of slots, each with its values.\n  {_SHAPES}")
    return {str(slot): _slot_values(entry, f'{where}, slot "{slot}"') for slot, entry in tree.items()}


def _slot_values(given: Json, where: str) -> str | Entries:
    if isinstance(given, str) and given:
        if given not in READERS:
            raise UserError(f"{where}: {unknown('type', given, READERS)} For a list of one name, write [{given[:40]}].")
        return given
    if isinstance(given, list | tuple):
        names = [_name(name, f"{where}, entry {number}") for number, name in enumerate(given, 1)]
        entries = {name: [name] for name in names}
    elif isinstance(given, Mapping):
        entries = {str(key): _names(names, f'{where}, entry "{key}"') for key, names in given.items()}
    else:
        raise UserError(f"{where}: it has no values.\n  {_SHAPES}")
    if sum(map(len, entries.values())) > MOST_NAMES:
        raise UserError(f"{where}: it has more than {MOST_NAMES:,} names.\n  Give only those that this user has.")
    return entries


def _names(given: Json, where: str) -> list[str]:
    if given in (None, "", []):
        raise UserError(f"{where}: it has no names.\n  List what people call it, as in light.bedside: [bedside lamp].")
    return [_name(name, where) for name in (given if isinstance(given, list | tuple) else [given])]


def _name(given: Json, where: str) -> str:
    if type(given) not in (str, int, float):
        raise UserError(
            f"{where}: a name must be text, not {json.dumps(given, default=str)[:60]}.\n  Put it in quotes. {_SHAPES}"
        )
    name = str(given).strip()
    if not name or len(name) > LONGEST_NAME or re.search("[\ud800-\udfff]", name):
        raise UserError(f"{where}: a name must have 1 to {LONGEST_NAME} whole characters.\n  Mend or remove it.")
    return name


def values_as_text(values: Values, as_json: bool) -> str:
    """In the shortest form that reads back the same."""
    import yaml

    short = {
        slot: list(entry) if isinstance(entry, dict) and all(names == [key] for key, names in entry.items()) else entry
        for slot, entry in values.items()
    }
    return (
        json.dumps(short, indent=1, ensure_ascii=False) + "\n"
        if as_json
        else yaml.safe_dump(short, allow_unicode=True, sort_keys=False)
    )


def values_for(slot: str, values: Mapping[str, object]) -> str | None:
    """The entry of the values that serves a slot. One with a role, such as city.origin, may use its entity's."""
    return next((name for name in (slot, slot.partition(".")[0]) if name in values), None)


def add_names(entries: Entries, key: object, names: Iterable[object]) -> None:
    """For other tools' lists, whose unusable names are no reason to stop."""
    usable = [name for name in (str(name).strip() for name in names) if 0 < len(name) <= LONGEST_NAME]
    if usable:
        entries[str(key)] = list(dict.fromkeys([*entries.get(str(key), ()), *usable]))


def _stands_for_a_type(key: str, words: str) -> bool:
    """As "19:45" does for "quarter to eight". But "1042" for "Bob" is an id in a list."""
    if any(map(str.isalpha, key)):
        return False
    readings = (
        get_language(code).read(kind, words, date.today()) for code in CODES for kind in get_language(code).types
    )
    return not key.isdigit() or any(reading is not None for reading in readings)


def offered_values(stated: Values, rows: Iterable[Row]) -> Values:
    """What a project states, with what its rows add.

    A slot gets a list if a row gives its words another `value`, or an id in `resolved`. Every list also takes in the
    words that its slot has in the rows, which would otherwise resolve to nothing.
    """
    lists = {slot: dict(entries) for slot, entries in stated.items() if isinstance(entries, dict)}
    plain = []
    for row in rows:
        for slot in row.get("slots") or ():
            if "start" in slot and not isinstance(stated.get(values_for(slot["name"], stated) or ""), str):
                words, key = row["text"][slot["start"] : slot["end"]], slot.get("resolved", slot.get("value"))
                if isinstance(key, str) and not _stands_for_a_type(key, words):
                    names = [words] if "resolved" in slot else [key, words]
                    add_names(lists.setdefault(values_for(slot["name"], stated) or slot["name"], {}), key, names)
                else:
                    plain.append((slot["name"], words))
    known = {slot: {name.casefold() for names in entries.values() for name in names} for slot, entries in lists.items()}
    for name, words in plain:
        if (listed := values_for(name, lists)) and words.casefold() not in known[listed]:
            known[listed].add(words.casefold())
            add_names(lists[listed], words, [words])
    return {**stated, **lists}
