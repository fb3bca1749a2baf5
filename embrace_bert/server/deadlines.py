"""A time limit for a request's headers. uvicorn has no setting for one, and would wait for ever."""

import asyncio
import json
from dataclasses import dataclass, field

from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

from embrace_bert.server import limits


@dataclass
class _Connection:
    transport: asyncio.Transport
    requests: int = 0  # under way
    timer: asyncio.TimerHandle | None = None

    def expect_a_request(self) -> None:
        if not self.requests and not self.transport.is_closing():
            self.timer = asyncio.get_running_loop().call_later(limits.SECONDS_TO_SEND, self._give_up)

    def stop_waiting(self) -> None:
        if self.timer:
            self.timer.cancel()

    def _give_up(self) -> None:
        body = json.dumps({"error": f"no whole request arrived within {limits.SECONDS_TO_SEND} seconds."})
        head = f"HTTP/1.1 408 Request Timeout\r\ncontent-type: application/json\r\ncontent-length: {len(body)}"
        if not self.transport.is_closing():
            self.transport.write(f"{head}\r\nconnection: close\r\n\r\n{body}".encode())
            self.transport.close()


@dataclass
class HeaderDeadlines:
    """An ASGI app that sees requests arrive, with a `protocol` for uvicorn's `http` setting that sees connections open.

    The two find each other by the connection's addresses, so only asyncio's and ASGI's own hooks are used.
    """

    app: ASGIApp
    _open: dict[tuple[object, ...], _Connection] = field(default_factory=dict)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        connection = self._open.get((*(scope.get("client") or ()), *(scope.get("server") or ())))
        if connection is None:
            return await self.app(scope, receive, send)
        connection.requests += 1
        connection.stop_waiting()
        try:
            await self.app(scope, receive, send)
        finally:
            connection.requests -= 1
            connection.expect_a_request()

    def protocol(self) -> type[asyncio.Protocol]:
        connections = self._open

        class Watched(H11Protocol):
            def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
                super().connection_made(transport)
                ends = (transport.get_extra_info(end) or () for end in ("peername", "sockname"))
                self.addresses = tuple(part for end in ends for part in end[:2])
                self.watched = connections[self.addresses] = _Connection(transport)
                self.watched.expect_a_request()

            def connection_lost(self, exc: Exception | None) -> None:
                self.watched.stop_waiting()
                if connections.get(self.addresses) is self.watched:
                    del connections[self.addresses]
                super().connection_lost(exc)

        return Watched
