"""`serve`, as a real process on loopback."""

import asyncio
import json
import re
import signal
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from types import SimpleNamespace

import pytest
import requests
from conftest import COMMAND
from keywords import understand
from tiny import TEXTS
from wyoming.asr import Transcript
from wyoming.client import AsyncTcpClient
from wyoming.event import async_read_event
from wyoming.info import Describe, Info
from wyoming.intent import Entity, Intent, Recognize

from embrace_bert import load
from embrace_bert.server import limits
from embrace_bert.server.rasa import parse_result
from embrace_bert.server.wyoming_events import _as_events

OPEN = {("get", "/health"), ("get", "/version")}
MOTHER = {"person": {"mother": ["mom"]}}
# Slow clients get one second, so that the tests need not wait.
HASTY = "import sys; from embrace_bert.server import limits; limits.SECONDS_TO_SEND = 1"
SLOW = (
    "import time; from embrace_bert.server.service import Service; predict = Service._answered; "
    "Service._answered = lambda *given: print('working', flush=True) or time.sleep(1.5) or predict(*given)"
)
MAIN = "from embrace_bert.cli.main import main; sys.exit(main())"


@contextmanager
def serving(model, *flags, first="pass"):
    command = [
        COMMAND[0],
        "-c",
        f"{HASTY}; {first}; {MAIN}",
        "serve",
        model,
        "--port",
        "0",
        "--wyoming-port",
        "0",
        *flags,
    ]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes, text=True) as process:
        try:
            port, wyoming = (int(process.stdout.readline().rpartition(":")[2]) for _ in range(2))
            yield SimpleNamespace(url=f"http://127.0.0.1:{port}", port=port, wyoming=wyoming, process=process)
        finally:
            process.kill()


@pytest.fixture(scope="module")
def server(exported, tmp_path_factory):
    values = tmp_path_factory.mktemp("values") / "values.json"
    values.write_text(json.dumps(MOTHER))
    with serving(exported, "--values", values) as running:
        yield running


def post(server, body, path="/predict", **options):
    return requests.post(server.url + path, data=json.dumps(body), timeout=60, **options)


def about(answer):
    return json.loads(json.dumps(answer), parse_float=lambda text: pytest.approx(float(text), abs=1e-5))


def test_fifty_clients_all_get_what_predict_gives(server, exported):
    model = load(exported, values=MOTHER)
    with ThreadPoolExecutor(50) as pool:
        answers = list(pool.map(lambda text: post(server, {"text": text}).json(), TEXTS))
    assert answers == about([model.predict(text) for text in TEXTS])
    rows = ["Call mom.", {"text": "call day", "nbest": ["call day", "call david"], "id": 7}]
    assert post(server, {"rows": rows}).json() == about({"rows": model.predict(rows)})
    heard = {"text": "um", "nbest": ["um", "call mom"]}
    assert post(server, heard).json() == about(model.predict(heard))
    assert model.predict(heard)["score"] != model.predict("um")["score"]


def test_a_request_may_say_where_the_speaker_is(server):
    values = {"person": {area: {"names": ["mom"], "area": area} for area in ("here", "there")}}
    asked = {"text": "Call mom.", "context": {"near": {"area": "there"}}}
    assert post(server, asked | {"values": values}).json()["slots"][0]["resolved"] == "there"
    assert post(server, {"rows": [asked], "values": values}).json()["rows"][0]["slots"][0]["resolved"] == "there"
    assert post(server, asked | {"context": {"near": ["there"]}}).status_code == 400


def test_settings_hold_for_one_request(server):
    def resolved(**settings):
        return post(server, {"text": "Call mom.", **settings}).json()["slots"][0]["resolved"]

    assert [resolved(values={"person": {"mum": ["mom"]}}), resolved()] == ["mum", "mother"]
    assert post(server, {"text": "Call mom.", "min_score": 1}).json()["commands"] == []
    dated = {"text": "Weather for tomorrow, please.", "values": {"day": "date"}, "now": "2025-02-28"}
    assert post(server, dated).json()["slots"][0]["resolved"] == "2025-03-01"


def test_values_for_no_slot_of_the_model_are_refused(server):
    response = requests.put(f"{server.url}/values", json={"persons": ["Ann"]}, timeout=9)
    assert response.status_code == 400 and '"person"' in response.json()["error"]


def test_no_request_sees_half_of_a_change(exported):
    def change(mark):
        values = {"city": {mark: ["Boston"]}, "person": {mark: ["mom"]}, "typo": ["a"]}
        return requests.put(f"{server.url}/values", json=values, timeout=60).json()

    def marks(_):
        rows = post(server, {"rows": ["Call mom.", "What's the weather in Boston?"] * 5}).json()["rows"]
        return {row["slots"][0]["resolved"] for row in rows}

    with serving(exported) as server, ThreadPoolExecutor(4) as pool:
        assert change("first") == {"replaced": ["city", "person"], "unused": ["typo"]}
        seen = pool.map(marks, range(60))
        for number in range(30):
            change(str(number))
        assert {len(each) for each in seen} == {1}
        assert requests.put(f"{server.url}/values", json={"city": ["Ely"], "person": 7}, timeout=9).status_code == 400
        assert marks(0) == {"29"}


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ('{"text": "a", "threshold": 1}', 400, 'no field "threshold"'),
        ('{"text": "a", "rows": []}', 400, "either"),
        ('{"text": "a", "context": {"naer": {"area": "hall"}}}', 400, 'only "naer"'),
        ('{"text": "a", "min_score": NaN}', 400, '"min_score"'),
        ('{"text": "a", "now": "soon"}', 400, "not a date"),
        ('{"text": "a", "values": "values.json"}', 400, '"values"'),
        ('{"rows": [{"said": "a", "heard": "b"}]}', 400, '"text"'),
        ('{"text": "\\ud800"}', 400, ""),
        ('{"text": "a", "values": {"persons": ["Ann"]}}', 400, "none of the model's slots"),
        ('{"rows": [{"text": "a", "values": {"person": ["Ann"]}}]}', 400, 'beside "rows"'),
        ('{"rows": ["a", {"text": "a", "min_score": 0.9}]}', 400, 'row 2 has "min_score"'),
        ('{"text": "a", "values": {"person": ["Ann"], "person": ["Bo"]}}', 400, '"person" twice'),
        ("[1]", 400, "JSON object"),
        ("{", 400, "not JSON"),
        ("[" * 50_000, 400, "body"),
        (json.dumps({"rows": ["a"] * (limits.MOST_ROWS + 1)}), 413, '"rows"'),
        (" " * (limits.MOST_BYTES + 1), 413, "bytes"),
    ],
    ids=count(),
)
def test_a_refusal_is_json_and_names_no_flag(server, body, status, words):
    response = requests.post(f"{server.url}/predict", data=body, timeout=60)
    assert response.status_code == status and words in response.json()["error"]
    assert not re.search(r"--\w", response.text)


@pytest.mark.parametrize(
    "sent", [b"POST /pre", b"POST /predict HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{"]
)
def test_a_slow_client_is_told_and_dropped(server, sent):
    with socket.create_connection(("127.0.0.1", server.port), 30) as client:
        client.sendall(sent)
        assert client.makefile("rb").read().startswith(b"HTTP/1.1 408")


@pytest.mark.parametrize("headers", [{"Origin": "https://example.org"}, {"Origin": "null"}, {"Host": "example.org"}])
def test_another_site_can_neither_read_nor_change(server, headers):
    assert post(server, {"text": "Call mom."}, headers=headers).status_code == 403
    assert requests.put(f"{server.url}/values", json={"person": ["a"]}, headers=headers, timeout=9).status_code == 403


def test_a_setting_in_the_wrong_place_is_refused(server):
    assert "goes in the body" in post(server, {"text": "a"}, "/predict?min_score=1").json()["error"]
    assert "only on /predict" in post(server, {"text": "a", "min_score": 1}, "/model/parse").json()["error"]


def test_a_streamed_body_has_the_same_limit(server):
    def streamed(size):
        chunks = [b'{"text": "Call mom."}', *[b" " * 100_000] * (size // 100_000)]
        return requests.post(f"{server.url}/predict", data=iter(chunks), timeout=60)

    assert streamed(limits.MOST_BYTES - 100_000).json()["commands"]
    response = streamed(limits.MOST_BYTES)
    assert "content-length" not in response.request.headers
    assert response.status_code == 413 and "bytes" in response.json()["error"]


def test_a_body_that_is_announced_as_too_large_is_refused_before_it_comes(server):
    with socket.create_connection(("127.0.0.1", server.port), 30) as client:
        client.sendall(b"POST /predict HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999999\r\n\r\n")
        assert client.recv(100).startswith(b"HTTP/1.1 413")


def test_the_time_for_the_headers_starts_anew_with_each_request_and_stops_while_one_is_answered(server):
    with socket.create_connection(("127.0.0.1", server.port), 30) as client:
        time.sleep(0.6)
        client.sendall(b"POST /predict HTTP/1.1\r\nHost: localhost\r\nContent-Length: 13\r\n\r\n")
        time.sleep(0.6)
        client.sendall(b'{"text": "a"}POST /pre')
        assert re.findall(rb"HTTP/1.1 (\d+)", client.makefile("rb").read()) == [b"200", b"408"]


def test_every_route_but_the_open_ones_needs_the_token(exported):
    with serving(exported, "--token", "secret") as server:
        described = requests.get(f"{server.url}/openapi.json", timeout=9).json()["paths"]
        routes = {(method, path) for path, methods in described.items() for method in methods} - OPEN
        assert ("put", "/values") in routes
        for method, path in (*routes, ("post", "/page/mishear"), ("post", "/page/intents")):
            body = MOTHER if path == "/values" else {"text": "Call mom."}
            for token in (None, "", "secre", "secrets"):
                headers = {} if token is None else {"Authorization": f"Bearer {token}".strip()}
                assert (
                    requests.request(method, server.url + path, json=body, headers=headers, timeout=9).status_code
                    == 401
                )
        other_scheme = post(server, {"text": "a"}, headers={"Authorization": "Basic secret"})
        assert other_scheme.status_code == 401 and other_scheme.headers["www-authenticate"] == "Bearer"
        allowed = {"Authorization": "Bearer secret"}
        assert post(server, {"text": "a"}, headers=allowed | {"Origin": "https://example.org"}).status_code == 403
        assert "resolved" not in post(server, {"text": "Call mom."}, headers=allowed).json()["slots"][0]
        assert requests.put(f"{server.url}/values", json=MOTHER, headers=allowed, timeout=9).ok


def test_a_decline_says_why_on_every_route(server):
    why = {"check": "negation", "start": 0, "end": 5, "message": '"Don\'t" says not to do it.'}
    for path in ("/predict", "/model/parse"):
        assert [post(server, {"text": text}, path).json()["why"] for text in ("Don't call mom.", "Call mom.")] == [
            why,
            None,
        ]


def test_beyond_loopback_needs_a_token_and_wyoming_needs_the_flag(cli):
    assert "--token" in cli("serve", "model", "--host", "0.0.0.0", status=2).err
    assert "Wyoming" in cli("serve", "model", "--host", "0.0.0.0", "--token", "t", "--wyoming-port", 0, status=2).err


def test_a_token_and_a_graceful_end_with_nothing_logged(exported):
    with serving(exported, "--token", "secret") as server, ThreadPoolExecutor(1) as pool:
        hello = {"text": "Call mom."}
        assert post(server, hello, headers={"Authorization": "Bearer wrong"}).status_code == 401
        assert post(server, hello, "/model/parse").json()["reason"] == "NotAuthenticated"
        assert post(server, hello, "/model/parse?token=secret").ok
        for token, status in (("secret", 200), ("wrong", 401), (["secret"], 401)):
            assert post(server, hello | {"token": token}, "/model/parse").status_code == status
        assert post(server, hello | {"token": "secret"}).status_code == 401
        assert requests.get(f"{server.url}/version", timeout=9).json().keys() == {
            "version",
            "minimum_compatible_version",
        }
        assert requests.get(f"{server.url}/status?token=secret", timeout=9).json()["model_file"] == exported.name
        assert requests.get(f"{server.url}/health", timeout=9).json()["status"] == "ok"
        assert "/values" in requests.get(f"{server.url}/openapi.json", timeout=9).json()["paths"]
        slow = pool.submit(
            post, server, {"rows": ["call mom " * 40] * 1000}, headers={"Authorization": "Bearer secret"}
        )
        time.sleep(0.4)
        server.process.send_signal(signal.SIGTERM)
        assert len(slow.result().json()["rows"]) == 1000
        assert server.process.communicate(timeout=30) == ("", "") and server.process.returncode == 0


def test_a_wyoming_answer_is_finished_after_the_signal_and_logged_if_asked(exported):
    with (
        serving(exported, "--log-utterances", first=SLOW) as server,
        socket.create_connection(("127.0.0.1", server.wyoming), 30) as client,
    ):
        client.sendall(b'{"type": "recognize", "data": {"text": "Call mom."}}\n')
        assert server.process.stdout.readline() == "working\n"
        server.process.send_signal(signal.SIGTERM)
        assert b"make_call" in client.makefile("rb").read()
        (line,) = server.process.communicate(timeout=30)[1].splitlines()
        assert json.loads(line)["text"] == "Call mom." and server.process.returncode == 0


def test_it_answers_as_rasa_does(server):
    found = post(server, {"text": "Call mom.", "message_id": "1"}, "/model/parse").json()
    assert found["intent"]["name"] == "make_call" and found["intent_ranking"][0] == found["intent"]
    assert len(found["intent_ranking"]) > 2 and found["text"] == "Call mom."
    assert [[each[key] for key in ("entity", "start", "end", "value")] for each in found["entities"]] == [
        ["person", 5, 8, "mother"]
    ]
    assert found["response_selector"]["all_retrieval_intents"] == [] and found["text_tokens"] == [[0, 4], [5, 8]]
    assert post(server, {"text": "Don't call mom."}, "/model/parse").json()["intent"]["name"] == "nlu_fallback"


def test_wyomings_own_client(server):
    async def talk():
        async with AsyncTcpClient("127.0.0.1", server.wyoming) as client:
            for event in (Describe(), Recognize("Call mom."), Transcript("Call mom."), Recognize("Don't call mom.")):
                await client.write_event(event.event())
            return [await client.read_event() for _ in range(4)]

    info, intent, again, declined = asyncio.run(asyncio.wait_for(talk(), 60))
    assert Info.from_event(info).intent[0].models[0].languages == ["en"]
    assert Intent.from_event(intent) == Intent.from_event(again) == Intent("make_call", [Entity("person", "mother")])
    assert declined.type == "not-recognized" and declined.data["why"]["check"] == "negation"
    with socket.create_connection(("127.0.0.1", server.wyoming), 30) as client:
        client.sendall(b'{"type": "recognize", "data_length": 99999999999}\n')
        assert b"at most" in client.makefile("rb").read()


def test_wyoming_returns_the_context_with_every_answer(server):
    async def contexts():
        reader, writer = await asyncio.open_connection("127.0.0.1", server.wyoming)
        for turn, text in enumerate(("Call mom.", "Don't call mom.", "\ud800")):
            event = {"type": "recognize", "data": {"text": text, "context": {"turn": turn}}}
            writer.write(f"{json.dumps(event)}\n".encode())
        events = [await async_read_event(reader) for _ in range(3)]
        writer.close()
        return events

    assert [(event.type, event.data["context"]) for event in asyncio.run(asyncio.wait_for(contexts(), 60))] == [
        ("intent", {"turn": 0}),
        ("not-recognized", {"turn": 1}),
        ("not-recognized", {"turn": 2}),
    ]


def test_several_commands_in_both_protocols():
    commands = [{"label": label, "score": score, "slots": []} for label, score in (("on", 0.9), ("off", 0.7))]
    prediction = {"text": "", "commands": commands, "declined": None, "why": None}
    events = _as_events(prediction, {"turn": 1})
    assert [event.type for event in events] == ["intents-start", "intent", "intent", "intents-stop"]
    assert [event.data["context"] for event in events] == [{"turn": 1}] * 4
    assert parse_result(prediction)["intent"] == {"name": "on+off", "confidence": 0.7}
    for text, groups in (("turn on the lamp and turn off the fan", ["1", "2"]), ("turn on the lamp", [None])):
        assert [each.get("group") for each in parse_result(understand(text))["entities"]] == groups
