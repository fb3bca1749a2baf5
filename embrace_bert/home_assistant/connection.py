"""Follow a Home Assistant over its WebSocket API, and keep the last copy of its home."""

import asyncio
import json
import logging
import os
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

from websockets.asyncio.client import ClientConnection, connect

from embrace_bert.home_assistant.home import Entity, Home
from embrace_core.errors import UserError
from embrace_core.rows import Json, Record

TOKEN_VARIABLE = "HOME_ASSISTANT_TOKEN"
OLDEST = (2026, 6)  # an older one would read the response templates aloud
LARGEST_MESSAGE = 2**27
# In seconds. Exposing an entity that has no unique id sends no event, so the home is also fetched now and then.
TO_ANSWER, TO_SETTLE, BETWEEN_TRIES, BETWEEN_FETCHES, TO_CATCH_UP = 30, 0.1, 2, 60, 1
_REGISTRIES = ("entity", "device", "area", "floor")
_EVENTS = ("state_changed", "homeassistant_started", *(f"{each}_registry_updated" for each in _REGISTRIES))
_MAKE_A_TOKEN = "Make a long-lived access token in an administrator's profile, under Security."

logger = logging.getLogger(__name__)
_silent = logging.Logger("websockets", logging.CRITICAL)  # its frames hold the token


@dataclass(frozen=True)
class Login:
    address: str
    token: str = field(repr=False)

    @classmethod
    def of(cls, url: str) -> "Login":
        """With the token from the environment."""
        if not (given := re.fullmatch(r"http(s?)://([^/@?#\s]+)(/.*)?", url.strip())):
            raise UserError("--home-assistant takes the address of its pages, such as http://homeassistant.local:8123.")
        if not (token := os.environ.get(TOKEN_VARIABLE, "").strip()):
            raise UserError(f"there is no token in {TOKEN_VARIABLE}.\n  {_MAKE_A_TOKEN}")
        return cls(f"ws{given[1]}://{given[2]}/api/websocket", token)


class _Session:
    """One connection. Only one question is open at a time, and the events between go to `on_event`."""

    def __init__(self, socket: ClientConnection, on_event: Callable[[Record], None]) -> None:
        self._socket, self._on_event, self._ids = socket, on_event, count(1)

    async def receive(self, seconds: float = TO_ANSWER) -> Record:
        async with asyncio.timeout(seconds):
            message = json.loads(await self._socket.recv())
        if message["type"] == "event":
            self._on_event(message["event"])
        return message

    async def log_in(self, token: str) -> None:
        if (greeting := await self.receive())["type"] != "auth_required":
            raise ValueError("that is no Home Assistant")
        if (version := tuple(map(int, greeting["ha_version"].split(".")[:2]))) < OLDEST:
            raise UserError(
                "Home Assistant {}.{} is too old for this agent.\n  Update it to {}.{} or later.".format(
                    *version, *OLDEST
                )
            )
        await self._socket.send(json.dumps({"type": "auth", "access_token": token}))
        if (await self.receive())["type"] != "auth_ok":
            raise UserError(f"Home Assistant refused the token in {TOKEN_VARIABLE}.\n  {_MAKE_A_TOKEN}")

    async def ask(self, kind: str, **fields: Json) -> Json:
        await self._socket.send(json.dumps({"id": next(self._ids), "type": kind, **fields}))
        while (message := await self.receive())["type"] != "result":
            pass
        if message["success"]:
            return message["result"]
        if message["error"]["code"] == "unauthorized":
            raise UserError(
                f"the token in {TOKEN_VARIABLE} is no administrator's, and only they may list the exposed entities.\n"
                f"  {_MAKE_A_TOKEN}"
            )
        raise ValueError(f'it answered "{message["error"]["code"]}" to {kind}')

    async def home(self) -> Home | None:
        """None while Home Assistant starts or stops: with half the locks, "the door" would be another."""
        listed = (await self.ask("homeassistant/expose_entity/list"))["exposed_entities"]
        found = {f"{each}s": await self.ask(f"config/{each}_registry/list") for each in _REGISTRIES[1:]}
        found["exposed"] = {key for key, assistants in listed.items() if assistants.get("conversation")}
        found["states"] = await self.ask("get_states")
        keys = (state["entity_id"] for state in found["states"])
        wanted = [key for key in keys if key in found["exposed"] or key.startswith("assist_satellite.")]
        found["entries"] = await self.ask("config/entity_registry/get_entries", entity_ids=wanted)
        return Home.of(found) if (await self.ask("get_config"))["state"] == "RUNNING" else None


class Connection:
    """`adopt` gets each home that differs from the last, before `home` shows it."""

    def __init__(self, login: Login, adopt: Callable[[Home], Awaitable[None]]) -> None:
        self._login, self._adopt = login, adopt
        self.home: Home | None = None
        self._is_stale, self._is_away = False, False
        self._states_since: dict[str, str] = {}
        self._caught_up = asyncio.Event()

    async def current(self) -> Home | None:
        """It waits a moment for a change that is known to be coming."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._caught_up.wait(), TO_CATCH_UP)
        return self.home

    async def check(self) -> None:
        """Fetch once, so that a wrong token ends the program. A Home Assistant that is away does not."""
        await self._connected(self._fetch)

    async def follow(self) -> None:
        """Until it is cancelled, or the token is refused: to try that again could get this machine banned."""
        try:
            while True:
                await self._connected(self._listen)
                await asyncio.sleep(BETWEEN_TRIES)
        except UserError as error:
            if self.home is None:
                logger.error("%s", error)
                raise SystemExit(2) from None
            logger.error("%s\n  Then restart. Until then, the last copy of the home is used.", error)

    async def _connected(self, work: Callable[[_Session], Awaitable[None]]) -> None:
        try:
            async with connect(self._login.address, max_size=LARGEST_MESSAGE, proxy=None, logger=_silent) as socket:
                session = _Session(socket, self._note)
                await session.log_in(self._login.token)
                await work(session)
        except UserError:
            raise
        except Exception as error:  # whatever an address answers, the next try may go well
            if not self._is_away:
                logger.warning(
                    "cannot reach Home Assistant at %s (%s). Trying again.",
                    self._login.address,
                    str(error) or "no answer",
                )
            self._is_away = True
        finally:
            self._caught_up.set()

    async def _listen(self, session: _Session) -> None:
        for kind in _EVENTS:
            await session.ask("subscribe_events", event_type=kind)
        while True:
            await self._fetch(session)
            with suppress(TimeoutError):
                async with asyncio.timeout(BETWEEN_FETCHES):
                    while not self._is_stale:
                        await session.receive(BETWEEN_FETCHES)
            await asyncio.sleep(TO_SETTLE)

    async def _fetch(self, session: _Session) -> None:
        self._is_stale, self._states_since = False, {}
        if home := await session.home():
            home.states.update(self._states_since)
            if home != self.home:
                await self._adopt(home)
            if self.home is None or self._is_away:
                logger.info("Home Assistant exposes %d entities in %d areas.", len(home.entities), len(home.areas))
            self.home, self._is_away = home, False
        if not self._is_stale:
            self._caught_up.set()

    def _note(self, event: Record) -> None:
        if event["event_type"] == "state_changed":
            key, old, new = (event["data"][name] for name in ("entity_id", "old_state", "new_state"))
            is_exposed = self.home is not None and key in self.home.entities
            if new and self.home and is_exposed:
                self.home.states[key] = self._states_since[key] = new["state"]
            if old and new and (not is_exposed or Entity.of(old) == Entity.of(new)):
                return
        self._is_stale = True
        self._caught_up.clear()
