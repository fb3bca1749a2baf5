"""The row: the one shape of data, of augmented data and of transcripts. Users see plain dicts."""

from typing import Any, NotRequired, TypeAlias, TypedDict

# What a parser gave for a user's file, before it has been checked.
Json: TypeAlias = Any
# A row under the user's own column names, or one with columns that only pass through.
Record = dict[str, Json]


# An id from a list, a typed value, or None where nothing is near.
Resolved = str | float | None


class Alternative(TypedDict):
    resolved: str
    score: float


class Span(TypedDict):
    """A slot as a row holds it. Offsets are in code points, and `value` is the text between them.

    In a test row, a slot may have nothing but `name` and `resolved`; `placed` tells such rows apart.
    """

    name: str
    start: int
    end: int
    value: NotRequired[str]
    score: NotRequired[float]
    resolved: NotRequired[Resolved]
    alternatives: NotRequired[list[Alternative]]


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
    nbest: NotRequired[list[str]]
    reference: NotRequired[str]
    template: NotRequired[str]
    voice: NotRequired[str]
    source: NotRequired[int | str]
    noise: NotRequired[str]


def placed(row: Row) -> bool:
    """Whether the row is annotated for slots, and says where each one is."""
    return row.get("slots") is not None and all("start" in slot for slot in row["slots"])


def with_its_label(row: Row) -> Row:
    """A row with one command has that command's intent."""
    commands = row.get("commands") or []
    if "label" not in row and len(commands) == 1 and commands[0]["label"] is not None:
        return row | {"label": commands[0]["label"]}
    return row
