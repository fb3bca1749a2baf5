"""Open the ports, run until a signal comes, and finish what was accepted."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from ipaddress import ip_address
from typing import TYPE_CHECKING

import uvicorn

from embrace_bert.server import limits
from embrace_bert.server.deadlines import HeaderDeadlines
from embrace_bert.server.guard import Guard
from embrace_bert.server.routes import build_app
from embrace_bert.server.service import Service
from embrace_bert.server.workers import switch_threads_often
from embrace_bert.server.wyoming_events import WyomingServer
from embrace_core.errors import UserError

if TYPE_CHECKING:
    from embrace_bert.server.assist import Assist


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


def serve(
    service: Service,
    name: str,
    http: socket.socket,
    wyoming: socket.socket | None,
    token: str | None,
    assist: "Assist | None" = None,
) -> None:
    events = WyomingServer(service, name, assist)

    async def talk(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if server.should_exit:  # the lifespan ends only after the last HTTP answer
            writer.close()
        else:
            await events.talk(reader, writer)

    @asynccontextmanager
    async def lifespan(app: object) -> AsyncIterator[None]:
        listener = wyoming and await asyncio.start_server(talk, sock=wyoming, limit=limits.MOST_BYTES)
        print(f"Serving on http://{address_of(http)}", flush=True)
        if wyoming:
            print(f"Wyoming on tcp://{address_of(wyoming)}", flush=True)
        async with assist.running(wyoming) if assist and wyoming else nullcontext():
            yield
        if listener:
            listener.close()
        await events.finish()

    app = HeaderDeadlines(Guard(build_app(service, name, lifespan), token, is_loopback(http.getsockname()[0])))
    config = uvicorn.Config(
        app,
        http=app.protocol(),
        ws="none",
        lifespan="on",
        interface="asgi3",
        log_level="error",
        access_log=False,  # a query may hold the token
        proxy_headers=False,
        timeout_graceful_shutdown=limits.SECONDS_TO_FINISH,
    )
    switch_threads_often()
    server = uvicorn.Server(config)
    server.run([http])
