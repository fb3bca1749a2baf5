"""The HTTP routes."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.routing import Match, Route
from starlette.types import Lifespan, Scope

from dataset_scripts.clips import Clip
from embrace_bert import __version__
from embrace_bert.server import limits, rasa, trying
from embrace_bert.server.answers import as_json, read_json
from embrace_bert.server.bodies import Changes, Question, RasaMessage, Sentence
from embrace_bert.server.guard import brings_sound
from embrace_bert.server.page import page
from embrace_bert.server.refusals import error, refuse
from embrace_bert.server.service import Service
from embrace_core.errors import UserError
from embrace_core.rows import Json, Record

_ERRORS: dict[int | str, dict[str, Any]] = {"4XX": {"description": 'Refused: `{"error": "why"}`.'}}


def _takes(kind: str, schema: Record) -> Record:
    return {"requestBody": {"content": {kind: {"schema": schema}}}}


class _StrictRequest(Request):
    async def json(self) -> Json:
        return read_json(await self.body())


class _StrictRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def strictly(request: Request) -> Response:
            return await handle(_StrictRequest(request.scope, request.receive))

        return strictly


class _SoundRoute(Route):
    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        return super().matches(scope) if brings_sound(scope) else (Match.NONE, {})


def _values_in(body: bytes) -> Record:
    try:
        values = read_json(body)
    except (ValueError, RecursionError) as fault:
        raise UserError(f"the body is not JSON ({fault}).") from None
    if not isinstance(values, dict):
        raise UserError("the body must be a JSON object.")
    return values


def _changes_in(body: bytes) -> Changes:
    try:
        return Changes.model_validate(_values_in(body))
    except ValidationError as fault:
        raise RequestValidationError([{**each, "loc": ("body", *each["loc"])} for each in fault.errors()]) from None


def _add_predicting(app: FastAPI, service: Service) -> None:
    async def answer(question: Question, clip: Clip | None = None) -> Response:
        model, unused = await service.adjusted(question.settings)
        added = {"unused_values": unused} if unused else {}
        if question.rows is not None:
            return await service.many(model, question.rows, added)
        row: Json = question.model_dump(include={"text", "nbest", "context"}, exclude_none=True)
        if question.audio is not None:
            row = await service.ears.heard(model, clip or question.clip, question.context)
        return as_json({**await service.one(row, model), **added})

    async def predict_sound(request: Request) -> Response:
        return await answer(Question.in_the_query(request.query_params), Clip(await request.body()))

    app.router.routes.append(_SoundRoute("/predict", predict_sound, methods=["POST"]))

    @app.post("/predict", openapi_extra=_takes("audio/*", {"type": "string", "format": "binary"}))
    async def predict(question: Question, request: Request) -> Response:
        """One prediction for `text` or sound, or `{"rows": [...]}` with one for each row. Act on `commands`."""
        for name in sorted(Question.model_fields.keys() & request.query_params.keys()):
            raise UserError(f'"{name}" is in the query. With JSON, it goes in the body.')
        if len(question.rows or ()) > limits.MOST_ROWS:
            return error("/predict", 413, f'"rows" has more than {limits.MOST_ROWS:,} rows. Send them in parts.')
        return await answer(question)


def _add_values(app: FastAPI, service: Service) -> None:
    """Their bodies may be large, so a worker parses them."""

    @app.put("/values", openapi_extra=_takes("application/json", {"type": "object"}))
    async def replace_values(request: Request) -> Response:
        """Replace the lists of the slots that the body names, until the server stops. The body is a values file."""
        body = await request.body()
        return as_json(await service.workers.on_lists(lambda: service.replace_values(_values_in(body))))

    @app.patch("/values", openapi_extra=_takes("application/json", Changes.model_json_schema()))
    async def change_values(request: Request) -> Response:
        """Remove and add entries, all at once, until the server stops."""
        body = await request.body()
        return as_json(await service.workers.on_lists(lambda: service.change_values(**dict(_changes_in(body)))))


def _add_rasas(app: FastAPI, service: Service, name: str) -> None:
    @app.post("/model/parse")
    async def parse(message: RasaMessage, request: Request) -> Response:
        """Answer as a Rasa server does."""
        if "emulation_mode" in request.query_params:
            raise UserError('"emulation_mode" is not supported. Leave it out.')
        model = service.predictor.with_ranking(rasa.RANKING_LENGTH)
        return as_json(rasa.parse_result(await service.one(message.text, model)))

    @app.get("/version")
    async def version() -> Response:
        """As a Rasa server's. It needs no token."""
        return as_json(rasa.VERSION)

    @app.get("/status")
    async def status() -> Response:
        """As a Rasa server's."""
        return as_json(rasa.status(name))


def _add_the_page(app: FastAPI, service: Service) -> None:
    @app.get("/", include_in_schema=False)
    async def try_it() -> Response:
        return page(service.ears.are_installed)

    @app.post("/page/mishear", include_in_schema=False)
    async def mishear(sentence: Sentence) -> Response:
        if len(sentence.text) > limits.LONGEST_TO_MISHEAR:
            raise UserError(f"only a text of up to {limits.LONGEST_TO_MISHEAR} characters can be misheard.")
        return as_json(await service.workers.large(trying.mishearings, service.predictor, sentence.text))

    @app.post("/page/intents", include_in_schema=False)
    async def intents() -> Response:
        model = service.predictor
        known: list[str | None] = [each for each in model.labels or () if each != model.out_of_scope_label]
        labels = known or [None]
        shown = [
            {"label": each, "example": await service.workers.large(trying.example, model, each)}
            for each in labels[: limits.MOST_INTENTS_SHOWN]
        ]
        return as_json({"intents": shown, "more": len(labels) - len(shown)})


def build_app(service: Service, name: str, lifespan: Lifespan[FastAPI]) -> FastAPI:
    # FastAPI's own pages of documentation load scripts from other sites.
    app = FastAPI(
        title="embrace-bert", version=__version__, docs_url=None, redoc_url=None, responses=_ERRORS, lifespan=lifespan
    )
    app.router.route_class = _StrictRoute
    for kind in (RequestValidationError, HTTPException, UserError, Exception):
        app.add_exception_handler(kind, refuse)

    @app.get("/health")
    async def health() -> Response:
        """Answers once the model is loaded. It needs no token."""
        return as_json({"status": "ok", "version": __version__})

    _add_predicting(app, service)
    _add_values(app, service)
    _add_rasas(app, service, name)
    _add_the_page(app, service)
    return app
