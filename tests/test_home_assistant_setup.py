"""Mistakes in setting up a Home Assistant agent: its flags, its token, and an old Home Assistant."""

import asyncio
import json

import pytest
from websockets.asyncio.server import serve

from embrace_bert import UserError
from embrace_bert.home_assistant.connection import Connection, Login


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("train home-assistant --language fr -o x", '"de", "en"'),
        ("train home-assistant --custom-sentences nowhere -o x", "no folder nowhere"),
        ("train rows.csv --custom-sentences . -o ../x", "belongs to"),
        ("serve MODEL --home-assistant homeassistant.local --port 0 --wyoming-port 0", "http://homeassistant.local"),
        ("serve MODEL --home-assistant http://127.0.0.1:1 --port 0 --wyoming-port 0", "is no Home Assistant agent"),
    ],
)
def test_a_mistake_gets_one_message(cli, joint, tmp_path, monkeypatch, arguments, words):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME_ASSISTANT_TOKEN", "secret")
    assert words in cli(*arguments.replace("MODEL", str(joint)).split(), status=2).err


def test_the_token_is_needed_and_never_shown(monkeypatch):
    monkeypatch.setenv("HOME_ASSISTANT_TOKEN", " secret\n")
    login = Login.of("https://home.example:8123/lovelace/0")
    assert (login.address, login.token) == ("wss://home.example:8123/api/websocket", "secret") and "secret" not in repr(
        login
    )
    monkeypatch.delenv("HOME_ASSISTANT_TOKEN")
    with pytest.raises(UserError, match="no token in HOME_ASSISTANT_TOKEN"):
        Login.of("http://home.example")


def test_a_home_assistant_that_is_too_old_never_gets_the_token():
    received = []

    async def greet(link):
        await link.send(json.dumps({"type": "auth_required", "ha_version": "2025.12.5"}))
        received.extend([message async for message in link])

    async def check():
        async with serve(greet, "127.0.0.1", 0) as server:
            await Connection(Login(f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}", "secret"), None).check()

    with pytest.raises(UserError, match=r"2025\.12 is too old(?s:.*)2026\.6 or later"):
        asyncio.run(check())
    assert not received
