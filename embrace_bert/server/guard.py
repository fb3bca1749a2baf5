"""Who may ask, and how much. Every HTTP request passes here before its route."""

import asyncio
import json
import secrets
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from embrace_bert.server import limits
from embrace_bert.server.refusals import error

OPEN_PATHS = ("/", "/health", "/version", "/openapi.json")  # they hold nothing of the model's
RASAS_PATH = "/model/parse"  # whose token may be in the body


class Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        self.status, self.message = status, message


def brings_sound(scope: Scope) -> bool:
    """A browser's recorder calls its WebM a video."""
    kind = Headers(scope=scope).get("content-type", "").lower()
    return (scope.get("method"), scope["path"]) == ("POST", "/predict") and kind.startswith(
        ("audio/", "video/", "application/ogg")
    )


def _limit_for(scope: Scope) -> tuple[int, str]:
    """In bytes, with what to do about it."""
    if brings_sound(scope):
        return limits.MOST_SOUND_BYTES, "Send one request at a time, or compress the sound."
    if scope["path"] == "/values":
        return limits.MOST_VALUES_BYTES, "Send one slot at a time, or add the rest with PATCH."
    return limits.MOST_BYTES, "Send fewer rows or less text. Long lists go to PUT /values."


def _token_in(body: bytes) -> str:
    with suppress(ValueError, RecursionError, LookupError, TypeError):
        return token if isinstance(token := json.loads(body)["token"], str) else ""
    return ""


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

        most, advice = _limit_for(scope)

        async def send_only_json(message: Message) -> None:
            """Starlette refuses a large body in plain text."""
            if message.get("status") == 413 and Headers(scope=message)["content-type"] != "application/json":
                raise Refusal(413, f"the body has more than {most:,} bytes. {advice}")
            await send(message)

        try:
            self._check_origin(Request(scope))
            if scope["path"] != RASAS_PATH:
                self._check_token(Request(scope))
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
                body = await Request(scope, receive).body()
        except TimeoutError:
            raise Refusal(408, f"the body did not arrive within {limits.SECONDS_TO_SEND} seconds.") from None
        except ClientDisconnect:
            raise Refusal(400, "the connection closed before the body ended.") from None
        if scope["path"] == RASAS_PATH:
            self._check_token(Request(scope), body)
        if not brings_sound(scope):
            # Any other body is JSON, whatever `curl -d` calls it. It is the origin that keeps other sites' forms out.
            headers = [pair for pair in scope["headers"] if pair[0] != b"content-type"]
            scope = {**scope, "headers": [*headers, (b"content-type", b"application/json")]}
        await self._while_awaited(scope, body, receive, send)

    async def _while_awaited(self, scope: Scope, body: bytes, receive: Receive, send: Send) -> None:
        """Once the body is in, all that can still come is word that the client has gone. Then the work stops."""
        messages = asyncio.Queue[Message]()
        messages.put_nowait({"type": "http.request", "body": body})
        answering, gone = asyncio.ensure_future(self.app(scope, messages.get, send)), asyncio.ensure_future(receive())
        try:
            await asyncio.wait((answering, gone), return_when=asyncio.FIRST_COMPLETED)
            if answering.done():
                answering.result()
        finally:
            answering.cancel()
            gone.cancel()

    def _check_origin(self, request: Request) -> None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if origin is not None and origin.partition("://")[2] != host:
            raise Refusal(403, "a page on another site may not use this server.")
        if self.token is None and (self.on_loopback or origin) and host and not _is_own_name(host):
            raise Refusal(403, "with no token, the Host header must be localhost or an IP address.")

    def _check_token(self, request: Request, body: bytes = b"") -> None:
        if self.token is None or request.scope["path"] in OPEN_PATHS:
            return
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        given = given if scheme.lower() == "bearer" else request.query_params.get("token") or _token_in(body)
        if not secrets.compare_digest(given.encode(errors="replace"), self.token.encode()):
            fault = "the token is wrong." if given else "the token is missing."
            raise Refusal(401, f"{fault} Send the header Authorization: Bearer TOKEN.")
