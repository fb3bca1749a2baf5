"""The HTTP routes, and the bodies that they take."""

from base64 import b64decode
from collections.abc import Mapping
from typing import Annotated, Any, Self

from fastapi import Body, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from starlette.exceptions import HTTPException
from starlette.routing import Match, Route
from starlette.types import Lifespan, Scope

from dataset_scripts.clips import Clip
from dataset_scripts.contexts import check_context
from dataset_scripts.formats.json_rows import parse
from embrace_bert import __version__
from embrace_bert.server import limits, rasa
from embrace_bert.server.ears import Busy
from embrace_bert.server.guard import as_json, brings_sound, error
from embrace_bert.server.page import page
from embrace_bert.server.service import Service
from embrace_core.errors import UserError, quoted
from embrace_core.rows import Json, Record

_ERRORS: dict[int | str, dict[str, Any]] = {"4XX": {"description": 'Refused: `{"error": "why"}`.'}}
_SOUND = {"requestBody": {"content": {"audio/*": {"schema": {"type": "string", "format": "binary"}}}}}
_FOR_SOUND = "To send a sound file, make it the whole body, with a header such as Content-Type: audio/wav."


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    text: str | None = Field(None, description="One transcript.")
    nbest: list[str] | None = Field(None, description="The recogniser's hypotheses for it, best first.")
    audio: str | None = Field(None, description="A sound file in base64, in place of `text`.")
    context: dict[str, Any] | None = Field(
        None, description='The last answer\'s, or your own, as in `{"near": {"area": "kitchen"}, "asked": "time"}`.'
    )
    rows: list[Any] | None = Field(
        None, description="Many texts, or objects with `text` and perhaps `nbest` and `context`."
    )
    min_score: float | None = Field(None, ge=0, le=1, description="Below this, decline and give no label.")
    now: str | None = Field(None, description="When it is said, as 2025-03-31 or 2025-03-31T08:30.")
    values: dict[str, Any] | None = Field(None, description="Lists that replace the server's, for this request.")

    @property
    def settings(self) -> Record:
        return {"min_score": self.min_score, "now": self.now, "values": self.values}

    @model_validator(mode="after")
    def _has_text_or_rows(self) -> Self:
        has_text = self.text is not None or self.nbest is not None
        if [has_text, self.audio is not None, self.rows is not None].count(True) != 1:
            raise ValueError('give either "text", with "nbest" if you have one, or "audio", or "rows"')
        if self.context is not None:
            if self.rows is not None:
                raise ValueError('with "rows", give each row its own "context"')
            check_context(self.context)
        for number, row in enumerate(self.rows or (), 1):
            if not isinstance(row, str) and not (isinstance(row, dict) and row.keys() & {"text", "nbest"}):
                raise ValueError(f'row {number} of "rows" must be a text, or an object with "text"')
        return self


class _SoundRoute(Route):
    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        return super().matches(scope) if brings_sound(scope) else (Match.NONE, {})


class RasaMessage(BaseModel):
    text: str
    message_id: str | None = None


class Sentence(BaseModel):
    text: str = Field(max_length=limits.LONGEST_TO_MISHEAR)


def _clip_of(written: str) -> Clip:
    try:
        return Clip(b64decode("".join(written.split()), validate=True))
    except ValueError:
        raise UserError('"audio" is not base64. Give the bytes of the file, and not its name.') from None


def _in_the_query(query: Mapping[str, str]) -> Question:
    """What goes with a body of sound."""
    if unknown := query.keys() - {"token", "context", "min_score", "now"}:
        raise UserError(f"the query has {quoted(sorted(unknown))}. Sound takes context, min_score and now there.")
    fields = {name: parse(query[name], f'"{name}"') for name in ("context", "min_score") if name in query}
    try:
        return Question(audio="", now=query.get("now"), **fields)
    except ValidationError as fault:
        raise RequestValidationError([{**each, "loc": ("query", *each["loc"])} for each in fault.errors()]) from None


def _described(fault: dict[str, Any]) -> str:
    field = ".".join(map(str, fault["loc"][1:]))[:80]
    if fault["type"] == "json_invalid":
        return f"the body is not JSON ({fault['ctx']['error']}, at character {field})."
    if fault["type"] == "extra_forbidden":
        return f'there is no field "{field}". The fields are: {", ".join(Question.model_fields)}.'
    if not field and fault["type"] != "value_error":
        return "the body must be a JSON object."
    return (f'"{field}": ' if field else "") + f"{fault['msg'].removeprefix('Value error, ')}."


async def _refuse(request: Request, fault: Exception) -> Response:
    path = request.scope["path"]
    if isinstance(fault.__cause__, UnicodeDecodeError) and not isinstance(fault, UserError):
        return error(path, 400, f"the body is not JSON in UTF-8. {_FOR_SOUND if path == '/predict' else ''}".strip())
    if isinstance(fault, RequestValidationError):
        return error(path, 400, " ".join(map(_described, fault.errors()[:3])))
    if isinstance(fault, HTTPException):
        response = error(path, fault.status_code, f"{fault.detail}. /openapi.json describes the routes.")
        response.headers.update(fault.headers or {})
        return response
    if isinstance(fault, UserError):
        response = error(path, 503 if isinstance(fault, Busy) else 400, str(fault))
        response.headers.update({"retry-after": "1"} if isinstance(fault, Busy) else {})
        return response
    return error(path, 500, "the server failed on this request.")


def build_app(service: Service, lifespan: Lifespan[FastAPI]) -> FastAPI:
    # FastAPI's own pages of documentation load scripts from other sites.
    app = FastAPI(
        title="embrace-bert", version=__version__, docs_url=None, redoc_url=None, responses=_ERRORS, lifespan=lifespan
    )
    for kind in (RequestValidationError, HTTPException, UserError, Exception):
        app.add_exception_handler(kind, _refuse)

    async def predict_sound(request: Request) -> Response:
        question = _in_the_query(request.query_params)
        row = await service.hear(Clip(await request.body()), question.context, question.settings)
        return as_json((await service.run(service.predict, [row], question.settings))[0])

    app.router.routes.append(_SoundRoute("/predict", predict_sound, methods=["POST"]))

    @app.post("/predict", openapi_extra=_SOUND)
    async def predict(question: Question) -> Response:
        """One prediction for `text` or sound, or `{"rows": [...]}` with one for each row. Act on `commands`."""
        settings = question.settings
        if question.rows is None:
            row: Json = question.model_dump(include={"text", "nbest", "context"}, exclude_none=True)
            if question.audio is not None:
                row = await service.hear(_clip_of(question.audio), question.context, settings)
            return as_json((await service.run(service.predict, [row], settings))[0])
        if len(question.rows) > limits.MOST_ROWS:
            return error("/predict", 413, f'"rows" has more than {limits.MOST_ROWS:,} rows. Send them in parts.')
        return as_json({"rows": await service.run(service.predict, question.rows, settings) if question.rows else []})

    @app.put("/values")
    async def replace_values(values: Annotated[dict[str, Any], Body()]) -> Response:
        """Replace the lists of the slots that the body names, until the server stops. The body is a values file."""
        return as_json(await service.run(service.replace_values, values))

    @app.post("/model/parse", name="parse")
    async def parse_as_rasa(message: RasaMessage, request: Request) -> Response:
        """Answer as a Rasa server does."""
        if "emulation_mode" in request.query_params:
            raise UserError('"emulation_mode" is not supported. Leave it out.')
        return as_json(rasa.parse_result(await service.run(service.ranked, message.text, rasa.RANKING_LENGTH)))

    @app.get("/health")
    async def health() -> Response:
        """Answers once the model is loaded. It needs no token."""
        return as_json({"status": "ok", "version": __version__})

    @app.get("/", include_in_schema=False)
    async def try_it() -> Response:
        return page(service.ears.are_installed)

    @app.post("/page/mishear", include_in_schema=False)
    async def mishear(sentence: Sentence) -> Response:
        return as_json(await service.run(service.mishear, sentence.text))

    return app
