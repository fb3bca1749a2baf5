"""The row: the one shape of data, of augmented data and of transcripts. Users see plain dicts."""

from collections.abc import Mapping
from types import UnionType
from typing import Any, NotRequired, TypeAlias, TypedDict

# What a parser gave for a user's file, before it has been checked.
Json: TypeAlias = Any
# A row under the user's own column names, or one with columns that only pass through.
Record = dict[str, Json]

SAMPLE_RATE = 16_000  # of the sound that a recogniser is given


# An id from a list or a typed value, and None where nothing is near.
Value = str | float
TypedValue = Value | dict[str, Value | None]  # a period and money have two fields
Resolved = TypedValue | None


class Alternative(TypedDict):
    resolved: Value
    score: float


Alternatives = list[Alternative]


class Span(TypedDict):
    """A slot as a row holds it. Offsets are in code points, and `value` is the text between them.

    In a test row, a slot may have nothing but `name` and `resolved`; `placed` tells such rows apart. One that no
    words stand for has `resolved`, and ends where it starts.
    """

    name: str
    start: int
    end: int
    value: NotRequired[str]
    score: NotRequired[float]
    resolved: NotRequired[Resolved]
    alternatives: NotRequired[Alternatives]
    # In a training row: the key of its values if that is not its name, and the speaker's attribute that filled it.
    list: NotRequired[str]
    near: NotRequired[str]


class Command(TypedDict):
    label: str | None
    score: NotRequired[float]
    slots: list[Span]


class Row(TypedDict):
    """With no `slots`, a row is not annotated for them; with `[]`, it has none. A user's own columns pass through."""

    text: str
    label: NotRequired[str]
    slots: NotRequired[list[Span]]
    commands: NotRequired[list[Command]]
    context: NotRequired[Json]
    requires_context: NotRequired[Json]
    excludes_context: NotRequired[Json]
    nbest: NotRequired[list[str]]
    reference: NotRequired[str]
    template: NotRequired[str]
    voice: NotRequired[str]
    source: NotRequired[int | str]
    noise: NotRequired[str]


# A `context` with none of these is a column of the user's own. "follows" takes the one that the row before gave.
OUR_KEY = "embrace_bert"
CONTEXT_KEYS: dict[str, type | UnionType] = {
    "near": Mapping | None,
    "asked": str | list | None,
    "label": str | None,
    "follows": bool,
    OUR_KEY: object,
}


def placed(row: Row) -> bool:
    """Whether the row is annotated for slots, and says where each one is."""
    return row.get("slots") is not None and all("start" in slot for slot in row["slots"])


def is_fixed(slot: Span) -> bool:
    return "start" in slot and slot["start"] == slot["end"]


def spans_of(row: Row) -> list[Span]:
    """The slots that are some words of the text."""
    return [slot for slot in row.get("slots") or () if "start" in slot and slot["start"] < slot["end"]]


def values_key(slot: Span) -> str:
    """Where the catalogue has its values. A `list` of another type is a field of the user's own."""
    return key if isinstance(key := slot.get("list"), str) else slot["name"]


def near_of(row: Row) -> dict[str, Value]:
    """The speaker's attributes. A `context` of another shape is a column of the user's own."""
    context = row.get("context")
    near = context.get("near") if isinstance(context, Mapping) else None
    given = near.items() if isinstance(near, Mapping) else ()
    return {str(key): value for key, value in given if isinstance(value, str | int | float) and value != ""}


def context_of(row: Mapping[str, Json]) -> Record | None:
    """None where it has none, or has a column of the user's own of that name."""
    context = row.get("context")
    if not isinstance(context, Mapping):
        return None
    has_ours = any(key in context and isinstance(context[key], shape) for key, shape in CONTEXT_KEYS.items())
    return dict(context) if has_ours or not context else None


def follows(row: Row) -> bool:
    return (context_of(row) or {}).get("follows") is True


def as_following(row: Row) -> Row:
    return row | {"context": (context_of(row) or {}) | {"follows": True}}


def is_a_later_turn(row: Row) -> bool:
    """Its meaning may come from the turns before it."""
    return follows(row) or OUR_KEY in (context_of(row) or {})


def asked_of(row: Row) -> list[str]:
    """The slots that the application has just asked for."""
    context = row.get("context")
    asked = context.get("asked") if isinstance(context, Mapping) else None
    return list(
        dict.fromkeys(each for each in (asked if isinstance(asked, list) else [asked]) if isinstance(each, str))
    )


def with_its_label(row: Row) -> Row:
    """A row with one command has that command's intent."""
    commands = row.get("commands") or []
    if "label" not in row and len(commands) == 1 and commands[0]["label"] is not None:
        return row | {"label": commands[0]["label"]}
    return row
