"""A server as Home Assistant's conversation agent: its lists follow the home, and Home Assistant can discover it."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from ipaddress import ip_address

from embrace_bert.home_assistant.agent import Agent, Answer
from embrace_bert.home_assistant.connection import Connection, Login
from embrace_bert.home_assistant.home import Home
from embrace_bert.home_assistant.memory import Memory
from embrace_bert.server.service import Service
from embrace_bert.understanding.prediction import Prediction
from embrace_core.rows import Json, Record

logger = logging.getLogger(__name__)


class Assist:
    def __init__(self, service: Service, login: Login) -> None:
        self._service, service.follows_a_home = service, True
        self._agent = Agent.of(service.predictor, lambda row: service.predict([row])[0])
        self._connection = Connection(login, self._adopt)
        service.adopt(Home({}, {}, {}).catalogue())  # in place of the invented home
        asyncio.run(self._connection.check())

    async def _adopt(self, home: Home) -> None:
        await self._service.workers.on_lists(self._service.adopt, home.catalogue())

    async def answer(self, text: str, context: Json, memory: Memory | None, hypotheses: list[str]) -> Answer:
        def predict(row: Record) -> Prediction:
            return self._service.predict([row | {"nbest": hypotheses} if row["text"] == text else row])[0]

        agent = replace(self._agent, predict=predict) if hypotheses else self._agent
        return await self._service.workers.small(agent.answer, text, context, await self._connection.current(), memory)

    @asynccontextmanager
    async def running(self, wyoming: socket.socket) -> AsyncIterator[None]:
        tasks = [asyncio.create_task(each) for each in (self._connection.follow(), _announce(wyoming))]
        yield
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _announce(wyoming: socket.socket) -> None:
    """By zeroconf, which Home Assistant finds over IPv4."""
    host, port = wyoming.getsockname()[:2]
    if (address := ip_address(host)).is_loopback or address.version != 4:
        return
    from wyoming.zeroconf import HomeAssistantZeroconf
    from zeroconf import Error

    try:
        name = f"embrace-bert-{socket.gethostname().partition('.')[0][:30]}-{port}"
        discovery = HomeAssistantZeroconf(port, name, None if address.is_unspecified else host)
        await discovery.register_server()
        await asyncio.Future()  # it answers queries for as long as it is kept
    except (OSError, Error) as error:
        logger.warning("Home Assistant cannot discover this server (%r). Add it by its address.", error)
