"""Turn a record, under whichever names it came, into a checked row."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import cast

from perturbation_aug.bio import TAG_COLUMNS, from_tags
from perturbation_aug.errors import UserError, quoted
from perturbation_aug.rows import Json, Record, Row

# A record with the place that an error names, such as "intents.csv, line 3".
Located = tuple[str, Json]

ALIASES = {
    "text": ("text", "sentence", "utterance", "query", "transcript"),
    "label": ("label", "intent", "category", "class"),
    "slots": ("slots", "entities", "spans"),
    "tokens": ("tokens", "words"),
    "tags": TAG_COLUMNS,
    "nbest": ("nbest",),
    "reference": ("reference",),
}
_SLOT_NAMES = ("name", "entity", "label", "slot", "type")
_OFFSET = re.compile(r"[0-9]{1,9}(\.0+)?")  # data frames write 3 as 3.0 or "3"
MAX_NESTING = 32


@dataclass(frozen=True)
class ReadOptions:
    """What settles a file that cannot be read by its looks alone."""

    text_column: str | None = None
    label_column: str | None = None
    encoding: str | None = None


def fold(name: str) -> str:
    return name.strip().casefold()


@lru_cache(maxsize=256)
def find_columns(names: tuple[str, ...], options: ReadOptions) -> dict[str, str]:
    """Map each part of the row to the column that holds it. A part's own name beats its other names."""
    columns: dict[str, str] = {}
    for part, chosen in (("text", options.text_column), ("label", options.label_column)):
        if chosen is not None:
            found = [name for name in names if name == chosen] or [name for name in names if fold(name) == fold(chosen)]
            if not found:
                raise UserError(f'there is no column "{chosen}".\n  Found: {quoted(names)}. Correct --{part}-column.')
            columns[part] = found[0]
    for part, aliases in ALIASES.items():
        found = [name for name in names if fold(name) in aliases and name not in columns.values()]
        found = [name for name in found if name == part] or [name for name in found if fold(name) == part] or found
        if found and part not in columns:
            if len(found) > 1:
                fix = f"Pick one with --{part}-column." if part in ("text", "label") else f'Rename one to "{part}".'
                raise UserError(f"the columns {quoted(found)} could each hold the {part}.\n  {fix}")
            columns[part] = found[0]
    if "text" not in columns and "tokens" not in columns:
        spare = any(name and name not in columns.values() for name in names)
        fix = "Name the one with the utterances with --text-column." if spare else 'Add one named "text".'
        raise UserError(f"there is no text column.\n  Found: {quoted(names)}. {fix}")
    return columns


def checked(records: Iterable[Located], options: ReadOptions) -> Iterator[Row]:
    return (row for _, row in checked_with_places(records, options))


def checked_with_places(records: Iterable[Located], options: ReadOptions) -> Iterator[Located]:
    for place, record in records:
        try:
            yield place, to_row(record, options)
        except UserError as error:
            raise UserError(f"{place}: {error}") from None


def to_row(record: Json, options: ReadOptions) -> Row:
    if isinstance(record, str):
        record = {options.text_column or "text": record}
    if not isinstance(record, Mapping):
        raise UserError(f'a row must be an object such as {{"text": "hello"}}, not {_describe(record)}.')
    _check_value(record, 0)
    columns = find_columns(tuple(record), options)
    parts = {part: record[name] for part, name in columns.items() if not _is_missing(record[name])}
    used = set(columns.values())
    if isinstance(parts.get("tokens"), list) and ("tags" in parts or "text" not in parts):
        _read_tokens(parts)
    else:  # then these are the user's own columns
        used -= {columns[part] for part in ("tokens", "tags") if part in parts}
    row: Record = {"text": _as_text(parts.get("text"), "the text")}
    if parts.get("label", "") != "":
        row["label"] = _as_text(parts["label"], "the label")
    if "slots" in parts:
        row["slots"] = _slots(parts["slots"], row["text"])
    if "nbest" in parts:
        row["nbest"] = _texts(parts["nbest"], "nbest")
    if "reference" in parts:
        row["reference"] = _as_text(parts["reference"], "the reference")
    for name, value in record.items():
        if name not in used:
            row[f"original_{name}" if name in ("text", "label") else name] = value
    return cast(Row, row)


def _is_missing(value: Json) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def _read_tokens(parts: Record) -> None:
    tokens = _texts(parts["tokens"], "tokens")
    parts.setdefault("text", " ".join(tokens))
    if "tags" in parts and "slots" not in parts:
        if not isinstance(parts["tags"], list):
            raise UserError('the tags must be a list, such as ["O", "B-city"].')
        utterance = from_tags(tokens, parts["tags"], _as_text(parts["text"], "the text"))
        parts["slots"] = [slot._asdict() for slot in utterance.slots]


def _describe(value: Json) -> str:
    return "nothing" if value is None else json.dumps(value, default=str)[:60]


def _as_text(value: Json, what: str) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, int | float):
        return json.dumps(value).removesuffix(".0")  # a data frame turns 3 into 3.0 where a value is missing
    raise UserError(f"{what} must be one string, but is {_describe(value)}. Write it in quotes.")


def _texts(value: Json, what: str) -> list[str]:
    if not isinstance(value, list | tuple):
        raise UserError(f"{what} must be a list of strings, but is {_describe(value)}.")
    return [_as_text(item, f"each entry of {what}") for item in value]


def _check_value(value: Json, depth: int) -> None:
    if isinstance(value, str):
        if not value.isascii() and any("\ud800" <= char <= "\udfff" for char in value):
            raise UserError("the row holds half of a surrogate pair, which is no character. Remove or retype it.")
    elif isinstance(value, dict | list):
        if depth > MAX_NESTING:
            raise UserError(f"the row is nested more than {MAX_NESTING} levels deep. Flatten it.")
        for item in value.values() if isinstance(value, dict) else value:
            if not (type(item) is int or (type(item) is str and item.isascii())):
                _check_value(item, depth + 1)


def _slots(value: Json, text: str) -> list[Record]:
    if not isinstance(value, list | tuple):
        raise UserError(f'slots must be a list of {{"name", "start", "end"}}, but is {_describe(value)}.')
    slots = sorted((_slot(item, text) for item in value), key=lambda slot: slot["start"])
    for left, right in zip(slots, slots[1:], strict=False):  # noqa: RUF007
        if right["start"] < left["end"]:
            raise UserError(f"the slots {quoted([left['name'], right['name']])} overlap. Shorten or remove one.")
    return slots


def _slot(item: Json, text: str) -> Record:
    match item:  # the usual case, which would otherwise take most of the time of reading a row
        case {"name": str(name), "start": start, "end": end} if len(item) == 3 and type(start) is type(end) is int:
            if name and 0 <= start < end <= len(text) and not text[start:end].isspace():
                return {"name": name, "start": start, "end": end}
    if isinstance(item, Sequence) and not isinstance(item, str) and len(item) == 3:  # spaCy's [start, end, name]
        item = dict(zip(("start", "end", "name"), item, strict=True))
    key = next((key for key in _SLOT_NAMES if item.get(key)), None) if isinstance(item, Mapping) else None
    if key is None or not all(_OFFSET.fullmatch(str(item.get(edge))) for edge in ("start", "end")):
        raise UserError(f'a slot needs a "name" and whole numbers "start" and "end", but is {_describe(item)}.')
    name, start, end = _as_text(item[key], "a slot's name"), int(float(item["start"])), int(float(item["end"]))
    if not 0 <= start < end <= len(text) or text[start:end].isspace():
        raise UserError(
            f'the slot "{name}" runs from {start} to {end}, which is no word of this text of {len(text)} characters.\n'
            "  Count characters from 0, with the end one past the slot's last."
        )
    if item.get("role"):
        name = f"{name}.{item['role']}"
    own = {
        field: value
        for field, value in item.items()
        if field not in (key, "start", "end", "role") and value is not None
    }
    if own.get("value") == text[start:end]:
        del own["value"]
    return {**own, "name": name, "start": start, "end": end} if own else {"name": name, "start": start, "end": end}
