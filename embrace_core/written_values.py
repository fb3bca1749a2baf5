"""Check what a values file holds, and make a catalogue's parts of it."""

import json
import math
import re
import sys
import unicodedata
from collections.abc import Mapping
from dataclasses import replace

from embrace_core.errors import UserError, unknown
from embrace_core.rows import Json
from embrace_core.slot_values import ANYTHING_ELSE, Entry, Listed, SlotValues, Typed
from embrace_core.typed import TYPES

LONGEST_NAME = 200
MOST_NAMES, MOST_ATTRIBUTES = 200_000, 32
_SHAPES = "Give each slot a type such as number, a list of names, or ids with a list of names for each."
_TYPE = re.compile(
    r"(?P<name>\S+)(?: +(?P<low>\S*?) ?\.\. ?(?P<high>[^\sx]*))?(?: +x *(?P<times>-?\d{1,15}(?:\.\d+)?))?"
)


def parse_slots(tree: Json, where: str) -> dict[str, SlotValues]:
    if not isinstance(tree, Mapping):
        raise UserError(f"{where}: expected the names of slots, each with its values.\n  {_SHAPES}")
    return {str(slot): _slot_values(given, f'{where}, slot "{slot}"') for slot, given in tree.items()}


def _slot_values(given: Json, where: str) -> SlotValues:
    if isinstance(given, str) and given:
        return _typed(given, where)
    if isinstance(given, list | tuple):
        names = [_name(name, f"{where}, entry {number}") for number, name in enumerate(given, 1)]
        entries = tuple(Entry(name, (name,)) for name in dict.fromkeys(names) if name != ANYTHING_ELSE)
        listed = Listed(entries, is_open=ANYTHING_ELSE in names)
    elif isinstance(given, Mapping):
        listed = _with_ids({str(key): each for key, each in given.items()}, where)
    else:
        raise UserError(f"{where}: it has no values.\n  {_SHAPES}")
    check_sizes(listed, where)
    return listed


def check_sizes(listed: Listed, where: str) -> None:
    if sum(len(entry.names) for entry in listed.entries) > MOST_NAMES:
        raise UserError(f"{where}: it has more than {MOST_NAMES:,} names.\n  Give only those that this user has.")
    if len(listed.attribute_names) > MOST_ATTRIBUTES:
        raise UserError(f"{where}: it has more than {MOST_ATTRIBUTES} attributes.\n  Keep those that people say.")


def _with_ids(given: dict[str, Json], where: str) -> Listed:
    """Where "*" has names, it is an id like any other, as for a telephone's star key."""
    rest, listed = given.get(ANYTHING_ELSE, False), Listed(())
    if rest in (None, "", [], ()):
        listed = Listed((), is_open=True)
    elif isinstance(rest, str) and rest.partition(" ")[0] in TYPES and _TYPE.fullmatch(rest):
        listed = Listed((), otherwise=_typed(rest, where))
    keys = [key for key in given if key != ANYTHING_ELSE or listed == Listed(())]
    return replace(listed, entries=tuple(_entry(key, given[key], f'{where}, entry "{key}"') for key in keys))


def _typed(given: str, where: str) -> Typed:
    given = " ".join(given.split())
    name, found = given.partition(" ")[0], _TYPE.fullmatch(given)
    if name not in TYPES:
        raise UserError(f"{where}: {unknown('type', given, TYPES)} For a list of one name, write [{given[:40]}].")
    if (bounds := TYPES[name].bounds) is None:
        if given != name:
            raise UserError(f'{where}: the type {name} takes no bounds.\n  Write only "{name}".')
        return Typed(name)
    try:
        if found is None or (found["times"] and not TYPES[name].scales):
            raise ValueError
        low, high = (bounds.read(found[end]) if found[end] else None for end in ("low", "high"))
        typed = Typed(name, low, high, json.loads(found["times"] or "1"))
        if low is not None and high is not None and not _are_in_order(low, high):
            raise ValueError
    except ValueError:
        raise UserError(
            f'{where}: "{given[:60]}" has no bounds, lowest first.\n  Write as in "{name} {bounds.example}".'
        ) from None
    return typed


def _are_in_order(low: Json, high: Json) -> bool:
    """A day and a time of day have no order."""
    return low <= high and (not isinstance(low, str) or len(low) == len(high))


def _entry(key: str, given: Json, where: str) -> Entry:
    if not isinstance(given, Mapping):
        return Entry(key, _names(given, where))
    if "names" not in given:
        raise UserError(f'{where}: it has no "names".\n  Write as in {{names: [bedside lamp], area: bedroom}}.')
    others = ((name, value) for name, value in given.items() if name not in ("names", "resolved"))
    attributes = tuple(_attribute(name, value, where) for name, value in others if value not in (None, ""))
    resolved = given.get("resolved")
    if not isinstance(resolved, str | int | float | None) or (type(resolved) is float and not math.isfinite(resolved)):
        raise UserError(f'{where}: "resolved" must be a text, a number, true or false.\n  Mend or remove it.')
    return Entry(key, _names(given["names"], where), attributes, resolved)


def _attribute(name: Json, value: Json, where: str) -> tuple[str, str]:
    if not isinstance(value, str | int | float):
        raise UserError(f'{where}: its "{name}" must be one text or number.\n  Give one, or remove it.')
    return sys.intern(_name(name, where)), sys.intern(_name(attribute_text(value), where))


def attribute_text(value: Json) -> str:
    """The same from YAML, JSON and a table."""
    return json.dumps(value) if isinstance(value, bool) else str(value)


def folded(value: Json) -> str:
    """How an attribute's values are compared."""
    return " ".join(unicodedata.normalize("NFC", attribute_text(value)).casefold().split())


def _names(given: Json, where: str) -> tuple[str, ...]:
    if given in (None, "", []):
        raise UserError(f"{where}: it has no names.\n  List what people call it, as in light.bedside: [bedside lamp].")
    return tuple(_name(name, where) for name in (given if isinstance(given, list | tuple) else [given]))


def _name(given: Json, where: str) -> str:
    if given is None:
        raise UserError(f'{where}: it has no name.\n  Give one, or remove it. The name "~" goes in quotes.')
    if type(given) not in (str, int, float):
        raise UserError(
            f"{where}: a name must be text, not {json.dumps(given, default=str)[:60]}.\n  Put it in quotes. {_SHAPES}"
        )
    name = str(given).strip()
    if not name or len(name) > LONGEST_NAME or (not name.isascii() and re.search("[\ud800-\udfff]", name)):
        raise UserError(f"{where}: a name must have 1 to {LONGEST_NAME} whole characters.\n  Mend or remove it.")
    return name
