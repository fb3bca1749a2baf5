"""JSON, to and from a body."""

import json

from starlette.responses import Response

from dataset_scripts.formats.json_rows import repeated_keys
from embrace_core.errors import UserError, quoted
from embrace_core.rows import Json, Record


def as_json(content: Json, status: int = 200) -> Response:
    return Response(json.dumps(content), status, media_type="application/json")


def _object(pairs: list[tuple[str, Json]]) -> Record:
    record = dict(pairs)
    if len(record) < len(pairs):
        raise UserError(f"the body has the key {quoted(repeated_keys(pairs)[:1])} twice in one object. Join the two.")
    return record


def read_json(body: bytes) -> Json:
    """As in a file, no key may stand twice."""
    return json.loads(body, object_pairs_hook=_object)
