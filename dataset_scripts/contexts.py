"""A row's `context`, where it is given as one and cannot be a column of the user's own."""

import json
from collections.abc import Mapping

from embrace_core.errors import UserError, quoted
from embrace_core.rows import CONTEXT_KEYS, Json

_SHAPE = 'Write it as {"near": {"area": "kitchen"}}.'


def check_context(context: Json) -> None:
    near = context.get("near") or {} if isinstance(context, Mapping) else None
    if not isinstance(near, Mapping) or not all(isinstance(each, str | int | float | None) for each in near.values()):
        raise UserError(f'the context must be an object, whose "near" gives each attribute one value.\n  {_SHAPE}')
    if context and CONTEXT_KEYS.keys().isdisjoint(context):
        raise UserError(f'the context has only {quoted(list(context)[:3])}, and none of "near", "asked" and "label".')
    asked, label = context.get("asked") or [], context.get("label")
    if not all(isinstance(each, str) for each in (asked if isinstance(asked, list) else [asked])):
        raise UserError('the context\'s "asked" must be the name of a slot, or a list of such names.')
    if not isinstance(label, str | None):
        raise UserError('the context\'s "label" must be the name of an intent.')


def read_context(written: str) -> Json:
    try:
        context = json.loads(written)
    except (ValueError, RecursionError):
        raise UserError(f"the context is not JSON.\n  {_SHAPE}") from None
    check_context(context)
    return context
