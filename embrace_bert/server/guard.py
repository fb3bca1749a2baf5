"""Who may ask, and how much. Every HTTP request passes here before its route."""

import asyncio
import json
import re
import secrets
from http import HTTPStatus
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from embrace_bert import __version__
from embrace_bert.server import limits
from embrace_core.rows import Json, Record

OPEN_PATHS = ("/", "/health", "/openapi.json")  # they hold nothing of the model's
_RASA_REASONS = {401: "NotAuthenticated", 403: "NotAuthorized"}


class Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        self.status, self.message = status, message


def as_json(content: Json, status: int = 200) -> Response:
    return Response(json.dumps(content), status, media_type="application/json")


def error(path: str, status: int, message: str) -> Response:
    """Advice about flags, which messages have for the command line, is of no use to a client."""
    sentences = re.split(r"(?<=\.)\s+", message)
    kept = [sentences[0], *(sentence for sentence in sentences[1:] if not re.search(r" --\w", sentence))]
    content: Record = {"error": " ".join(kept)}
    if path == "/model/parse":
        reason = _RASA_REASONS.get(status, HTTPStatus(status).phrase.replace(" ", ""))
        content |= {"version": __version__, "status": "failure", "reason": reason, "code": status}
        content["message"] = content["error"]
    return as_json(content, status)


def brings_sound(scope: Scope) -> bool:
    """A browser's recorder calls its WebM a video."""
    kind = Headers(scope=scope).get("content-type", "").lower()
    return (scope.get("method"), scope["path"]) == ("POST", "/predict") and kind.startswith(
        ("audio/", "video/", "application/ogg")
    )


def _is_own_name(host: str) -> bool:
    """Another site can point its own name at this machine, but it cannot be `localhost` or an address."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or bool(ip_address(name))
    except ValueError:
        return False


class Guard:
    def __init__(self, app: ASGIApp, token: str | None, on_loopback: bool) -> None:
        self.app, self.token, self.on_loopback = app, token, on_loopback

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)

        most, advice = limits.MOST_BYTES, "Send it in parts."
        if brings_sound(scope):
            most, advice = limits.MOST_SOUND_BYTES, "Send one request at a time, or compress the sound."

        async def send_only_json(message: Message) -> None:
            """Starlette refuses a large body in plain text."""
            if message.get("status") == 413 and Headers(scope=message)["content-type"] != "application/json":
                raise Refusal(413, f"the body has more than {most:,} bytes. {advice}")
            await send(message)

        try:
            self._admit(Request(scope))
            await RequestBodyLimitMiddleware(self._with_whole_body, most)(scope, receive, send_only_json)
        except Refusal as refusal:
            response = error(scope["path"], refusal.status, refusal.message)
            if refusal.status == 401:
                response.headers["www-authenticate"] = "Bearer"
            if refusal.status == 408:
                response.headers["connection"] = "close"
            await response(scope, receive, send)

    async def _with_whole_body(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            async with asyncio.timeout(limits.SECONDS_TO_SEND):
                waiting: list[Message] = [{"type": "http.request", "body": await Request(scope, receive).body()}]
        except TimeoutError:
            raise Refusal(408, f"the body did not arrive within {limits.SECONDS_TO_SEND} seconds.") from None
        except ClientDisconnect:
            raise Refusal(400, "the connection closed before the body ended.") from None

        async def again() -> Message:
            return waiting.pop() if waiting else await receive()

        if brings_sound(scope):
            return await self.app(scope, again, send)
        # Every other body is JSON, whatever `curl -d` calls it. It is the origin that keeps other sites' forms out.
        headers = [pair for pair in scope["headers"] if pair[0] != b"content-type"]
        await self.app({**scope, "headers": [*headers, (b"content-type", b"application/json")]}, again, send)

    def _admit(self, request: Request) -> None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if origin is not None and origin.partition("://")[2] != host:
            raise Refusal(403, "a page on another site may not use this server.")
        if self.token is None:
            if (self.on_loopback or origin) and host and not _is_own_name(host):
                raise Refusal(403, "with no token, the Host header must be localhost or an IP address.")
        elif request.scope["path"] not in OPEN_PATHS:
            scheme, _, given = request.headers.get("authorization", "").partition(" ")
            given = given if scheme.lower() == "bearer" else request.query_params.get("token", "")
            if not secrets.compare_digest(given.encode(errors="replace"), self.token.encode()):
                raise Refusal(401, "the token is missing or wrong. Send the header Authorization: Bearer TOKEN.")
