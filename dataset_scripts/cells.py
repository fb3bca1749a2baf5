"""One value of a record, as text."""

import json

from embrace_core.errors import UserError
from embrace_core.rows import Json


def describe(value: Json) -> str:
    return "nothing" if value is None else json.dumps(value, default=str)[:60]


def as_text(value: Json, what: str) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, int | float):
        return json.dumps(value).removesuffix(".0")  # a data frame turns 3 into 3.0 where a value is missing
    raise UserError(f"{what} must be one string, but is {describe(value)}. Write it in quotes.")
