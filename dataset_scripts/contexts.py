"""A row's `context`, where it is given as one and cannot be a column of the user's own."""

import json
from collections.abc import Mapping

from embrace_core.errors import UserError
from embrace_core.rows import Json

_SHAPE = 'Write it as {"near": {"area": "kitchen"}}.'


def check_context(context: Json) -> None:
    near = context.get("near") or {} if isinstance(context, Mapping) else None
    if not isinstance(near, Mapping) or not all(isinstance(each, str | int | float | None) for each in near.values()):
        raise UserError(f'the context must be an object, whose "near" gives each attribute one value.\n  {_SHAPE}')


def read_context(written: str) -> Json:
    try:
        context = json.loads(written)
    except (ValueError, RecursionError):
        raise UserError(f"the context is not JSON.\n  {_SHAPE}") from None
    check_context(context)
    return context
