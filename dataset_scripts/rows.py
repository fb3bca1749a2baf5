"""Turn a record, under whichever names it came, into a checked row."""

import logging
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, cast

from dataset_scripts.cells import as_text, describe
from dataset_scripts.clips import AUDIO, Clip, clip_in, read_clip
from dataset_scripts.dialects import in_our_names
from dataset_scripts.markup import read_markup
from dataset_scripts.slots import read_commands, read_slots, without_places
from embrace_core.bio import TAG_COLUMNS, from_tags, with_prefixes
from embrace_core.errors import UserError, quoted
from embrace_core.rows import Json, Record, Row, as_following

# A record with the place that an error names, such as "intents.csv, line 3".
Located = tuple[str, Json]
# When a row's `audio` is sound to be heard. Otherwise it is a column of the user's own.
Hears = Literal["never", "for want of a text", "always"]

ALIASES = {
    "text": ("text", "sentence", "utterance", "query", "transcript", "utt"),
    "label": ("label", "intent", "category", "class"),
    "slots": ("slots", "entities", "spans"),
    "tokens": ("tokens", "words"),
    "tags": TAG_COLUMNS,
    "commands": ("commands",),
    "nbest": ("nbest",),
    "reference": ("reference",),
}
MAX_NESTING = 32

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class ReadOptions:
    """What settles a file that cannot be read by its looks alone."""

    text_column: str | None = None
    label_column: str | None = None
    encoding: str | None = None
    markup: bool = False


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
    if "text" not in columns and "tokens" not in columns and AUDIO not in map(fold, names):
        spare = any(name and name not in columns.values() for name in names)
        fix = "Name the one with the utterances with --text-column." if spare else 'Add one named "text".'
        raise UserError(f"there is no text column.\n  Found: {quoted(names)}. {fix}")
    return columns


def checked(records: Iterable[Located], options: ReadOptions, hears: Hears = "never") -> Iterator[Row]:
    return (row for _, row in checked_with_places(records, options, hears))


def checked_with_places(records: Iterable[Located], options: ReadOptions, hears: Hears = "never") -> Iterator[Located]:
    for place, record in records:
        try:
            yield from ((place, _to_be_heard(row, hears, place)) for row in _rows_in(record, options))
        except UserError as error:
            raise UserError(f"{place}: {error}") from None


def _audio_column(record: Mapping[str, Json]) -> str | None:
    return next((name for name in record if fold(name) == AUDIO), None)


def _to_be_heard(row: Row, hears: Hears, place: str) -> Row:
    """Where sound is heard beside a text, that text is what was really said."""
    fields: Record = cast(Record, row)
    if hears != "never" and not clip_in(row) and (column := _audio_column(row)) and _is_given(fields[column]):
        if hears == "always":
            row = to_row({"reference": row["text"] or None, **fields, "text": None}, ReadOptions())
        elif not row["text"]:
            logger.warning('a row has "audio" beside an empty text. To have it heard, give --recogniser.')
    if (clip := clip_in(row)) and hears == "never":
        raise UserError(
            "the row has audio and no text, and sound is not taken here.\n"
            '  Add the words as "text". If a column has them, name it with --text-column.'
        )
    return cast(Row, {**row, AUDIO: clip.found_at(place)}) if clip else row


def _is_given(audio: Json) -> bool:
    return bool(audio) if isinstance(audio, str) else audio is not None


def _rows_in(record: Json, options: ReadOptions) -> list[Row]:
    """A record that has `turns` in place of a text is a conversation: each turn after the first follows another."""
    turns = record.get("turns") if isinstance(record, Mapping) else None
    if (
        not isinstance(turns, list)
        or not turns
        or options.text_column
        or any(fold(name) in ALIASES["text"] for name in record)
    ):
        return [to_row(record, options)]
    first, *later = (to_row(turn, options) for turn in turns)
    return [first, *map(as_following, later)]


def to_row(record: Json, options: ReadOptions) -> Row:
    if isinstance(record, str):
        record = {options.text_column or "text": record}
    if not isinstance(record, Mapping):
        raise UserError(f'a row must be an object such as {{"text": "hello"}}, not {describe(record)}.')
    record = _checked_value(record, 0)
    translated = in_our_names(record)
    if translated is not record and {options.text_column, options.label_column} <= {None, *translated}:
        record = translated
    columns = find_columns(tuple(record), options)
    parts = {part: record[name] for part, name in columns.items() if record[name] is not None}
    used = set(columns.values())
    if isinstance(parts.get("tokens"), list) and ("tags" in parts or "text" not in parts):
        _read_tokens(parts)
    else:  # then these are the user's own columns
        used -= {columns[part] for part in ("tokens", "tags") if part in parts}
    if "commands" in parts and not _are_commands(parts["commands"]):  # and so is this
        used.remove(columns["commands"])
        del parts["commands"]
    if options.markup and isinstance(parts.get("text"), str) and not parts.get("slots"):
        parts |= read_markup(parts["text"])
    if "text" not in parts and (column := _audio_column(record)):
        used.add(column)
        parts |= {"text": "", AUDIO: read_clip(record[column], record.get("sampling_rate"))}
        _read_spoken_slots(parts)
    row: Record = {"text": as_text(parts.get("text"), "the text")}
    if isinstance(parts.get(AUDIO), Clip):
        row[AUDIO] = parts[AUDIO]
    if parts.get("label", "") != "":
        row["label"] = as_text(parts["label"], "the label")
    if "slots" in parts:
        row["slots"] = read_slots(parts["slots"], row["text"])
    if "commands" in parts:
        row["commands"] = read_commands(parts["commands"])
    if "nbest" in parts:
        row["nbest"] = _texts(parts["nbest"], "nbest")
    if "reference" in parts:
        row["reference"] = as_text(parts["reference"], "the reference")
    for name, value in record.items():
        if name not in used:
            row[f"original_{name}" if name in ("text", "label") else name] = value
    return cast(Row, row)


def _are_commands(value: Json) -> bool:
    return isinstance(value, list) and all(isinstance(item, Mapping) for item in value)


def _read_spoken_slots(parts: Record) -> None:
    """Where its slots will stand is not known before a clip is heard, so those that have words make a command."""
    slots = parts.get("slots")
    if isinstance(slots, list) and any(
        not isinstance(slot, Mapping) or "resolved" not in slot or "start" in slot for slot in slots
    ):
        said = as_text(parts.get("reference", ""), "the reference")
        parts.setdefault("commands", [{"label": parts.get("label") or None, "slots": without_places(slots, said)}])
        del parts["slots"]


def _read_tokens(parts: Record) -> None:
    tokens = _texts(parts["tokens"], "tokens")
    parts.setdefault("text", " ".join(tokens))
    if "tags" in parts and "slots" not in parts:
        if not isinstance(parts["tags"], list):
            raise UserError('the tags must be a list, such as ["O", "B-city"].')
        utterance = from_tags(tokens, cast(list[str], with_prefixes(parts["tags"])), as_text(parts["text"], "the text"))
        parts["slots"] = [slot._asdict() for slot in utterance.slots]


def _texts(value: Json, what: str) -> list[str]:
    if not isinstance(value, list | tuple):
        raise UserError(f"{what} must be a list of strings, but is {describe(value)}.")
    return [as_text(item, f"each entry of {what}") for item in value]


def _checked_value(value: Json, depth: int) -> Json:
    """The value with None for NaN and infinity, which JSON cannot hold and data frames use for what is missing."""
    if type(value) is int or (type(value) is str and value.isascii()):
        return value
    if isinstance(value, str) and any("\ud800" <= char <= "\udfff" for char in value):
        raise UserError("the row holds half of a surrogate pair, which is no character. Remove or retype it.")
    if isinstance(value, Mapping | list) and depth > MAX_NESTING:
        raise UserError(f"the row is nested more than {MAX_NESTING} levels deep. Flatten it.")
    if isinstance(value, Mapping):
        return {_checked_value(key, depth): _checked_value(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_checked_value(item, depth + 1) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
