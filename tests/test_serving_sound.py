"""Sound over HTTP, over Wyoming and from the page's microphone."""

import asyncio
import json
import shutil
import time
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
import tones
from conftest import ROOT
from keywords import keyword_model
from playwright.sync_api import expect, sync_playwright
from test_server import post, serving
from tones import as_file, tone
from wyoming.asr import Transcribe, Transcript
from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.client import AsyncTcpClient
from wyoming.info import Describe, Info

from embrace_bert.server import limits
from embrace_bert.server.service import Service
from embrace_bert.server.wyoming_events import WyomingServer

TONES = f"sys.path.append({str(ROOT / 'tests')!r}); import tones; tones.install()"
WAV = {"Content-Type": "audio/wav"}


@pytest.fixture(scope="module")
def server(exported):
    with serving(exported, first=TONES) as running:
        yield running


def send(server, body, headers=WAV, path="/predict"):
    return requests.post(server.url + path, data=body, headers=headers, timeout=60)


def test_sound_as_the_body_or_in_json(server):
    large = as_file(700, rate=48_000, layout="stereo", seconds=20)
    assert len(large) > limits.MOST_BYTES
    recorded = send(server, as_file(700, "webm", 48_000), {"Content-Type": "video/webm;codecs=opus"})
    for found in (send(server, large).json(), recorded.json()):
        assert (found["text"], found["commands"][0]["label"]) == ("Call mom.", "make_call")
    body = {"audio": b64encode(as_file(700)).decode(), "values": {"person": {"mother": ["mom"]}}}
    found = post(server, body | {"context": {"near": {}, "id": 7}}).json()
    assert (found["commands"][0]["slots"][0]["resolved"], found["context"]["id"]) == ("mother", 7)
    found = send(server, as_file(700), path='/predict?min_score=1&now=2026-01-01&context={"near":{"at":"home"}}').json()
    assert (found["label"], found["commands"], found["context"]["near"]) == (None, [], {"at": "home"})
    described = requests.get(f"{server.url}/openapi.json", timeout=9).json()["paths"]["/predict"]["post"]
    assert described["requestBody"]["content"].keys() == {"application/json", "audio/*"}


@pytest.mark.parametrize(
    ("body", "headers", "path", "status", "words"),
    [
        (b"<html>", WAV, "/predict", 400, "not a sound file"),
        (b"", WAV, "/predict", 400, "not a sound file"),
        (as_file(700, "flac", 8000, seconds=40), WAV, "/predict", 400, "longer than 30 seconds"),
        (bytes(limits.MOST_SOUND_BYTES + 1), WAV, "/predict", 413, "12,000,000 bytes"),
        (as_file(700), {}, "/predict", 400, "Content-Type: audio/wav"),
        (as_file(700), WAV, "/predict?min_score=9", 400, "min_score"),
        (as_file(700), WAV, "/predict?context=[", 400, "not valid JSON"),
        (as_file(700), WAV, "/predict?asked=time", 400, "Sound takes context"),
        (b'{"audio": "call.wav"}', {}, "/predict", 400, "not base64"),
        (b'{"audio": "", "text": "hello"}', {}, "/predict", 400, "give either"),
    ],
    ids=range(10),
)
def test_what_cannot_be_heard_gets_a_clear_error(server, body, headers, path, status, words):
    answer = send(server, body, headers, path)
    assert answer.status_code == status and words in answer.json()["error"]


def test_no_client_has_a_file_of_the_server_opened(server, tmp_path):
    (path := tmp_path / "private.wav").write_bytes(as_file(700))
    for row in (
        {"audio": str(path)},
        {"text": None, "Audio": str(path)},
        {"nbest": None, "turns": [{"audio": str(path)}]},
    ):
        answer = post(server, {"rows": [row]})
        assert answer.status_code == 400 and "mom" not in answer.text


def test_sound_needs_the_token_waits_in_a_bounded_queue_and_holds_up_no_text(exported, tmp_path):
    gate = tmp_path / "gate"
    wait = f"[time.sleep(0.02) for _ in iter(lambda: os.path.exists({str(gate)!r}), True)]"
    held = f"{TONES}; import os, time; tones.ToneRecogniser.hypotheses = lambda *given: ({wait}, ['Call mom.'])[1]"
    with serving(exported, "--token", "key", first=held) as server, ThreadPoolExecutor(20) as pool:
        assert send(server, as_file(700)).status_code == 401
        count, path = limits.MOST_WAITING_CLIPS + 1, "/predict?token=key"
        sent = [pool.submit(send, server, as_file(700), WAV, path) for _ in range(count)]
        while not any(each.done() for each in sent):
            time.sleep(0.02)
        assert post(server, {"text": "Call mom."}, path).json()["commands"]
        assert [each.result().status_code for each in sent if each.done()] == [503]
        gate.touch()
        assert sum(each.result().ok for each in sent) == limits.MOST_WAITING_CLIPS


async def spoken(client, pitch, rate=16_000, channels=1, width=2, seconds=1):
    samples = (tone(pitch, rate, seconds) * 32767).astype("<i2").repeat(channels).tobytes()
    chunks = (AudioChunk(rate, width, channels, samples[at : at + 3001]) for at in range(0, len(samples), 3001))
    for event in (Transcribe(language="en"), AudioStart(rate, width, channels), *chunks, AudioStop()):
        await client.write_event(event.event())
    return await client.read_event()


def over_wyoming(talk):
    async def run():
        events = WyomingServer(Service(keyword_model()), "keywords", None)
        async with (
            await asyncio.start_server(events.talk, "127.0.0.1", 0) as listener,
            AsyncTcpClient(*listener.sockets[0].getsockname()) as client,
        ):
            await talk(client)

    asyncio.run(asyncio.wait_for(run(), 60))


def test_one_process_is_the_ears_and_the_agent(monkeypatch):
    recogniser = tones.install(monkeypatch.setattr)

    async def talk(client):
        async def say(pitch, **form):
            text = Transcript.from_event(await spoken(client, pitch, **form)).text
            await client.write_event(Transcript(text, {"conversation_id": "a"}).event())
            return (await client.read_event()).data

        await client.write_event(Describe().event())
        assert Info.from_event(await client.read_event()).asr[0].models[0].languages == ["en"]
        assert (await say(400, rate=44_100, channels=2))["entities"][0]["value"] == "fan"  # by its second hypothesis
        assert (await say(500))["continue_conversation"]
        assert (await say(600, rate=8000))["entities"][0]["value"] == "left"
        assert recogniser.prompts[-1].endswith("left blind.") and not recogniser.prompts[-2].endswith("left blind.")

    over_wyoming(talk)


def test_wyoming_answers_bad_sound_with_an_error_and_goes_on(monkeypatch):
    tones.install(monkeypatch.setattr)

    async def talk(client):
        for form, words in (
            ({"seconds": 31}, "longer than 30"),
            ({"width": 3}, "2 or 4 bytes"),
            ({"rate": 900}, "rate"),
        ):
            assert words in (await spoken(client, 300, **form)).data["text"]
        assert (await spoken(client, 300)).data["text"] == "turn on the lamp"
        await client.write_event(AudioStop().event())
        assert (await client.read_event()).data["text"] == ""

    over_wyoming(talk)


def test_without_the_extra_the_server_says_so_and_offers_no_ears(exported):
    with serving(exported, first="sys.modules['faster_whisper'] = None") as server:
        assert '"audio" extra' in send(server, as_file(700)).json()["error"]
        assert 'id="speak" hidden' in requests.get(server.url, timeout=9).text


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_the_pages_microphone(server, tmp_path):
    (tmp_path / "said.wav").write_bytes(as_file(700, rate=48_000, seconds=10))
    fakes = ("use-fake-device-for-media-stream", f"use-file-for-fake-audio-capture={tmp_path / 'said.wav'}")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[f"--{each}" for each in fakes]
        )
        page, problems = browser.new_page(), []
        page.on("pageerror", lambda error: problems.append(error))
        page.goto(server.url)
        page.click("#speak")
        expect(page.locator("#answer")).to_contain_text("The microphone cannot be used", timeout=30_000)
        page.context.grant_permissions(["microphone"])
        page.click("#speak")
        expect(page.locator("#speak")).to_have_text("Stop", timeout=30_000)
        page.wait_for_timeout(1500)
        with page.expect_request("**/predict") as request:
            page.click("#speak")
        expect(page.locator("#answer code")).to_have_text('make_call person="mom"', timeout=30_000)
        assert (page.inner_text("mark"), page.input_value("#text")) == ("momperson", "Call mom.")
        assert json.loads(request.value.post_data).keys() == {"audio"} and not problems
