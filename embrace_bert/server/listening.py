"""Open the ports, run until a signal comes, and finish what was accepted."""

import asyncio
import json
import socket
from ipaddress import ip_address

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from embrace_bert.server import limits
from embrace_bert.server.guard import Guard
from embrace_bert.server.routes import build_app
from embrace_bert.server.service import Service
from embrace_bert.server.wyoming_events import WyomingServer
from embrace_core.errors import UserError


def bound(host: str, port: int) -> socket.socket:
    """It listens already, so clients that come while the model loads wait their turn."""
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family, backlog=2048)
    except (OSError, UnicodeError) as error:
        raise UserError(f"cannot listen on {host}, port {port} ({error}).\n  Choose another host or port.") from None
    # asyncio sends small answers without delay only on a socket that names its protocol.
    return socket.socket(family, kind, protocol, listener.detach())


def is_loopback(host: str) -> bool:
    try:
        return all(ip_address(found[4][0]).is_loopback for found in socket.getaddrinfo(host, None))
    except (OSError, UnicodeError):
        raise UserError(f'there is no host "{host}".\n  Give an address of this machine, such as 127.0.0.1.') from None


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


class _Impatient(H11Protocol):
    """uvicorn would wait for a request's headers for ever."""

    _deadline: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._expect_a_request()

    def on_response_complete(self) -> None:
        self._expect_a_request()
        super().on_response_complete()

    def _expect_a_request(self) -> None:
        if self._deadline:
            self._deadline.cancel()
        self._deadline = self.loop.call_later(limits.SECONDS_TO_SEND, self._give_up, self.cycle)

    def _give_up(self, last_request: object) -> None:
        if self.cycle is last_request and not self.transport.is_closing():
            body = json.dumps({"error": f"no whole request arrived within {limits.SECONDS_TO_SEND} seconds."})
            head = f"HTTP/1.1 408 Request Timeout\r\ncontent-type: application/json\r\ncontent-length: {len(body)}"
            self.transport.write(f"{head}\r\nconnection: close\r\n\r\n{body}".encode())
            self.transport.close()


class _Server(uvicorn.Server):
    """The Wyoming port opens and closes with the HTTP port."""

    def __init__(self, config: uvicorn.Config, wyoming: WyomingServer, wyoming_port: socket.socket | None) -> None:
        super().__init__(config)
        self._wyoming, self._wyoming_port = wyoming, wyoming_port

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self._wyoming_port:
            talk, port = self._wyoming.talk, self._wyoming_port
            self._wyoming_listener = await asyncio.start_server(talk, sock=port, limit=limits.MOST_BYTES)
        print(f"Serving on http://{address_of((sockets or [])[0])}", flush=True)
        if self._wyoming_port:
            print(f"Wyoming on tcp://{address_of(self._wyoming_port)}", flush=True)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        if self._wyoming_port:
            self._wyoming_listener.close()
        await super().shutdown(sockets)
        await self._wyoming.finish()


def serve(service: Service, name: str, http: socket.socket, wyoming: socket.socket | None, token: str | None) -> None:
    config = uvicorn.Config(
        Guard(build_app(service), token, is_loopback(http.getsockname()[0])),
        http=_Impatient,
        ws="none",
        lifespan="off",
        interface="asgi3",
        log_level="error",
        access_log=False,  # a query may hold the token
        proxy_headers=False,
        timeout_graceful_shutdown=limits.SECONDS_TO_FINISH,
    )
    _Server(config, WyomingServer(service, name), wyoming).run([http])
