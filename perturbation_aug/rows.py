"""The row: the one shape of data, of augmented data and of transcripts. Users see plain dicts."""

from typing import Any, NotRequired, TypeAlias, TypedDict

# What a parser gave for a user's file, before it has been checked.
Json: TypeAlias = Any
# A row under the user's own column names, or one with columns that only pass through.
Record = dict[str, Json]


class Span(TypedDict):
    """A slot as a row holds it. Offsets are in code points, and `value` is the text between them."""

    name: str
    start: int
    end: int
    value: NotRequired[str]
    score: NotRequired[float]


class Row(TypedDict):
    """With no `slots`, a row is not annotated for them; with `[]`, it has none. A user's own columns pass through."""

    text: str
    label: NotRequired[str]
    slots: NotRequired[list[Span]]
    nbest: NotRequired[list[str]]
    reference: NotRequired[str]
    voice: NotRequired[str]
    source: NotRequired[int | str]
    noise: NotRequired[str]
