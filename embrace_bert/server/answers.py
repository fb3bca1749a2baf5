"""JSON, to and from a body."""

import json

from starlette.responses import Response

from embrace_core.errors import UserError, quoted
from embrace_core.rows import Json, Record


def as_json(content: Json, status: int = 200) -> Response:
    return Response(json.dumps(content), status, media_type="application/json")


def _object(pairs: list[tuple[str, Json]]) -> Record:
    record, seen = dict(pairs), set()
    for name, _ in pairs if len(record) < len(pairs) else ():
        if name in seen:
            raise UserError(f"the body has the key {quoted([name])} twice in one object. Join the two.")
        seen.add(name)
    return record


def read_json(body: bytes) -> Json:
    """As in a file, no key may stand twice."""
    return json.loads(body, object_pairs_hook=_object)
