"""No client of a server holds up the others, and none makes it grow."""

import asyncio
import gc
import json
import socket
import weakref
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import pytest
import requests
from keywords import keyword_model
from test_server import MOTHER, post, serving

from embrace_bert import load
from embrace_bert.models.decoding import MOST_READ
from embrace_bert.server import limits
from embrace_bert.server.workers import Workers
from embrace_bert.understanding.candidates.resolution import Directory
from embrace_core import recent
from embrace_core.languages import ENGLISH
from embrace_core.slot_values import Entry, Listed

# Each piece of a large request says whose it is, and then waits for a line on standard input.
IN_STEPS = (
    "from embrace_bert.server.service import Service; own = Service._answered; "
    "Service._answered = lambda self, model, rows, before=None: "
    "(len(rows) > 1 and (print(rows[0]['text'], flush=True), input()), own(self, model, rows, before))[1]"
)


def test_only_the_start_of_a_text_and_of_its_hypotheses_is_read(exported, monkeypatch):
    model, read = load(exported), []
    monkeypatch.setattr(
        model.reader, "_inputs", lambda texts, *rest, own=model.reader._inputs: read.append(texts) or own(texts, *rest)
    )
    for text in ("call mom" + "," * 1_990_000, "call mom" + " " * 100_000 + "not"):
        found = model.predict({"text": text, "nbest": [f"call {number}" for number in range(5000)]})
        assert (found["text"], found["truncated"], found["commands"]) == (text, True, [])
    assert max(map(len, read)) == MOST_READ and max(len(text) for texts in read for text in texts) < 5000
    assert model.predict("call mom" + " " * 100_000)["commands"]


def test_large_requests_take_turns_end_with_their_clients_and_let_a_text_pass(exported):
    with serving(exported, first=IN_STEPS) as server, ThreadPoolExecutor(1) as pool:

        def next_piece():
            print(file=server.process.stdin, flush=True)
            return server.process.stdout.readline().strip()

        body = json.dumps({"rows": ["gone"] * 1000}).encode()
        with socket.create_connection(("127.0.0.1", server.port), 30) as client:
            client.sendall(
                b"POST /predict HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)
            )
            assert server.process.stdout.readline() == "gone\n"
            staying = pool.submit(post, server, {"rows": ["stays"] * 160})
            assert post(server, {"text": "Call mom."}).json()["commands"]
            assert "stays" in [next_piece() for _ in range(5)]
        assert post(server, {"text": "Call mom."}).ok  # by now the server has seen it close
        print("\n" * 100, file=server.process.stdin, flush=True)
        assert len(staying.result().json()["rows"]) == 160
        server.process.terminate()
        assert server.process.stdout.read().count("gone") <= 1


def test_the_cache_of_lists_is_bounded_by_their_size_with_no_full_garbage_collection():
    model = keyword_model()

    def index(mark, count):
        values = {"device": [f"{mark} {number}" for number in range(count)]}
        return weakref.ref(model.adjusted(values).interpreter.resolver.indexes["device"])

    async def indexed(mark, count):
        return await workers.on_lists(index, mark, count)

    workers, small = Workers(), index("small", 10)
    assert index("small", 10)() is small() is not None
    full_collections = gc.get_stats()[2]["collections"]
    kept = [asyncio.run(indexed(mark, recent.ROOM // 3)) for mark in "abc"]
    assert [each() is not None for each in (small, *kept)] == [False, False, True, True]
    assert gc.isenabled() and gc.get_stats()[2]["collections"] == full_collections


def test_a_copy_of_a_list_outlives_it():
    copied = deepcopy(Directory(Listed((Entry("lamp", ("desk lamp",)),)), ENGLISH))
    assert list(copied.matches("desk lamp")[0].entries) == [0]


@pytest.fixture(scope="module")
def server(exported):
    with serving(exported) as running:
        yield running


def change(server, method, body):
    return requests.request(
        method, f"{server.url}/values", data=body if isinstance(body, str) else json.dumps(body), timeout=60
    )


def test_values_that_name_no_slot_are_reported(server):
    values = MOTHER | {"typo": ["a"]}
    assert post(server, {"text": "Call mom.", "values": values}).json()["unused_values"] == ["typo"]
    assert post(server, {"rows": [], "values": values}).json() == {"rows": [], "unused_values": ["typo"]}


def test_a_put_takes_a_long_list_and_no_key_twice(server):
    body = json.dumps({"person": {"mother": ["mom"]}}) + " " * 2 * limits.MOST_BYTES
    assert change(server, "PUT", body).json()["replaced"] == ["person"]
    assert '"a" twice' in change(server, "PUT", '{"person": {"a": ["Ann"], "a": ["Al"]}}').json()["error"]
    assert "not JSON" in change(server, "PUT", "person: [Ann]").json()["error"]


def test_a_patch_adds_and_removes_entries_all_at_once(server):
    def called(name):
        return post(server, {"text": f"Call {name}."}).json()["slots"][0].get("resolved")

    change(server, "PUT", {"person": {"mother": ["mom"], "old": ["David"]}, "time": "time"})
    done = change(server, "PATCH", {"add": {"person": {"new": ["David"]}}, "remove": {"person": ["old", "nobody"]}})
    assert done.json() == {"entries": {"person": 2}, "missing": {"person": ["nobody"]}}
    assert [called("mom"), called("David")] == ["mother", "new"]
    for body, words in (
        ({"remove": {"person": ["mother"]}, "add": {"time": ["noon"]}}, "has a type"),
        ({"remove": {"person": ["mother"], "persons": ["a"]}}, 'no slot "persons"'),
        ({"person": ["Ann"]}, "The fields are: add, remove"),
        ({"remove": {"person": "mother"}}, "remove.person"),
        ({}, "or both"),
    ):
        assert words in change(server, "PATCH", body).json()["error"]
    assert called("mom") == "mother"
