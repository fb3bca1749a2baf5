"""Refuse to write what a format would not give back."""

from collections.abc import Collection

from embrace_core.bio import to_tags
from embrace_core.errors import UserError, quoted
from embrace_core.rows import Row
from embrace_core.utterance import Utterance


def cannot_hold(
    format_name: str, number: int, what: str, fix: str = "Write .jsonl, which holds everything."
) -> UserError:
    return UserError(f"row {number}: {format_name} cannot hold {what}.\n  {fix}")


def exact_tags(row: Row, format_name: str, number: int) -> tuple[list[str], list[str]]:
    """Give the row's tokens and tags, where these say all that its slots say."""
    utterance = Utterance.from_row(row)
    for slot in row.get("slots") or ():
        if own := slot.keys() - {"name", "start", "end"}:
            raise cannot_hold(format_name, number, f"a slot's {quoted(sorted(own))}")
        value = row["text"][slot["start"] : slot["end"]]
        if value != value.strip() or slot["name"].split() != [slot["name"]]:
            raise cannot_hold(
                format_name, number, f'the spaces in the name or at the edge of the slot "{slot["name"]}"'
            )
    return to_tags(utterance)


def check_line_fields(row: Row, held: Collection[str], format_name: str, number: int) -> None:
    """For formats that have a line for the text and one for the label, and no other columns."""
    if extra := [name for name in row if name not in held]:
        fix = f"Write .jsonl, or leave it out with --drop {extra[0]}."
        raise cannot_hold(format_name, number, f"the column {quoted(extra)}", fix)
    for part, value in (("text", row["text"]), ("label", row.get("label", ""))):
        if value != value.strip() or any(char in value for char in "\r\n\0\ufeff"):
            raise cannot_hold(format_name, number, f"a line break, control character or outer spaces in the {part}")
