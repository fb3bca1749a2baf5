"""Every fault as JSON, with a sentence that says what to do."""

import re
from http import HTTPStatus
from typing import Any

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from embrace_bert import __version__
from embrace_bert.server.answers import as_json
from embrace_bert.server.bodies import Changes, Question
from embrace_bert.server.ears import Busy
from embrace_core.errors import UserError
from embrace_core.rows import Record

RASA_PATHS = ("/model/parse", "/status")
_RASA_REASONS = {401: "NotAuthenticated", 403: "NotAuthorized"}
_FOR_SOUND = "To send a sound file, make it the whole body, with a header such as Content-Type: audio/wav."


def error(path: str, status: int, message: str) -> Response:
    """Advice about flags, which messages have for the command line, is of no use to a client."""
    sentences = re.split(r"(?<=\.)\s+", message)
    kept = [sentences[0], *(sentence for sentence in sentences[1:] if not re.search(r" --\w", sentence))]
    content: Record = {"error": " ".join(kept)}
    if path in RASA_PATHS:
        reason = _RASA_REASONS.get(status, HTTPStatus(status).phrase.replace(" ", ""))
        content |= {"version": __version__, "status": "failure", "reason": reason, "code": status}
        content["message"] = content["error"]
    return as_json(content, status)


def _described(fault: dict[str, Any], path: str) -> str:
    field = ".".join(map(str, fault["loc"][1:]))[:80]
    if fault["type"] == "json_invalid":
        return f"the body is not JSON ({fault['ctx']['error']}, at character {field})."
    if fault["type"] == "extra_forbidden":
        fields = (Changes if path == "/values" else Question).model_fields
        return f'there is no field "{field}". The fields are: {", ".join(fields)}.'
    if not field and fault["type"] != "value_error":
        return "the body must be a JSON object."
    return (f'"{field}": ' if field else "") + f"{fault['msg'].removeprefix('Value error, ')}."


async def refuse(request: Request, fault: Exception) -> Response:
    path = request.scope["path"]
    if isinstance(fault, HTTPException) and isinstance(fault.__cause__, UnicodeDecodeError):
        return error(path, 400, f"the body is not JSON in UTF-8. {_FOR_SOUND if path == '/predict' else ''}".strip())
    if isinstance(fault, HTTPException) and isinstance(fault.__cause__, UserError):
        fault = fault.__cause__
    if isinstance(fault, RequestValidationError):
        return error(path, 400, " ".join(_described(each, path) for each in fault.errors()[:3]))
    if isinstance(fault, HTTPException):
        response = error(path, fault.status_code, f"{fault.detail}. /openapi.json describes the routes.")
        response.headers.update(fault.headers or {})
        return response
    if isinstance(fault, UserError):
        response = error(path, 503 if isinstance(fault, Busy) else 400, str(fault))
        response.headers.update({"retry-after": "1"} if isinstance(fault, Busy) else {})
        return response
    return error(path, 500, "the server failed on this request.")
