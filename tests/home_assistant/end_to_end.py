"""An agent that is trained as a user would, in a real Home Assistant. `make test-home-assistant` runs this.

With AGENT set to a folder, that agent is served and none is trained.
"""

import json
import os
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from random import Random

import numpy as np
import pytest
import requests
from conftest import COMMAND, ROOT, needs_espeak
from websockets.sync.client import connect
from wyoming.asr import Transcript
from wyoming.event import read_event, write_event

from perturbation_aug.speech.engines import espeak

PYTHON = ROOT / ".venv-home-assistant" / "bin" / "python"
ONLINE = {name: value for name, value in os.environ.items() if name not in ("HF_HUB_OFFLINE", "OMP_NUM_THREADS")}
CUSTOM = """
language: en
intents:
  HassTurnOn:
    data:
      - sentences: ["(it's|it is) (reading|story) time", "time (to read|for a story)"]
        slots: {name: Anglepoise}
        response: reading
responses:
  intents:
    HassTurnOn:
      reading: Enjoy your book
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class HomeAssistant:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self):
        command = [PYTHON, Path(__file__).with_name("small_home.py"), self.folder, str(self.port)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.keys = json.loads(self.process.stdout.readline())

    def stop(self):
        self.process.terminate()
        self.process.communicate(timeout=60)

    def post(self, path, body):
        headers = {"Authorization": f"Bearer {self.keys['admin']}"}
        return requests.post(f"{self.url}/api/{path}", json=body, headers=headers, timeout=60).json()

    def ask(self, kind, **fields):
        with connect(f"ws://127.0.0.1:{self.port}/api/websocket", proxy=None) as link:
            for message in ({"type": "auth", "access_token": self.keys["admin"]}, {"id": 1, "type": kind, **fields}):
                link.recv(60)
                link.send(json.dumps(message))
            return json.loads(link.recv(60))["result"]

    def states(self):
        return {each["entity_id"]: each["state"] for each in self.ask("get_states")}

    def say(self, text, **fields):
        """What it answers the satellite in the study, and the states that changed."""
        before = self.states()
        given = {"text": text, "agent_id": "conversation.embrace_bert"}
        self.result = self.ask("conversation/process", **given, **fields or {"device_id": self.keys["satellite"]})
        speech = self.result["response"]["speech"]
        changed = {key: state for key, state in self.states().items() - before.items() if "conversation" not in key}
        return speech.get("plain", {}).get("speech"), changed


@contextmanager
def serving(agent, home, token, port=0):
    command = [*COMMAND, "serve", agent, "--home-assistant", home.url, "--port", "0", "--wyoming-port", str(port)]
    environment = ONLINE | {"HOME_ASSISTANT_TOKEN": token}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=environment) as run:
        try:
            yield run
        finally:
            run.kill()


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    if "AGENT" in os.environ:
        return os.environ["AGENT"]
    folder = tmp_path_factory.mktemp("agent")
    (folder / "custom_sentences" / "en").mkdir(parents=True)
    (folder / "custom_sentences" / "en" / "reading.yaml").write_text(CUSTOM)
    for arguments in (
        "train home-assistant --custom-sentences custom_sentences -o agent",
        "export agent --int8 -o int8",
    ):
        subprocess.run([*COMMAND, *arguments.split()], cwd=folder, env=ONLINE, check=True)
    return folder / "int8"


@pytest.fixture(scope="module")
def home(agent, tmp_path_factory):
    home = HomeAssistant(tmp_path_factory.mktemp("home"))
    home.start()
    home.wyoming = free_port()
    try:
        with serving(agent, home, home.keys["admin"], home.wyoming) as server:
            home.agents_url = server.stdout.readline().removeprefix("Serving on ").strip()
            assert home.agents_url.startswith("http"), server.stderr.read()
            flow = home.post("config/config_entries/flow", {"handler": "wyoming"})["flow_id"]
            home.post(f"config/config_entries/flow/{flow}", {"host": "127.0.0.1", "port": home.wyoming})
            yield home
    finally:
        home.stop()


def test_a_light_by_its_name(home):
    assert home.say("Turn on the pendant.") == ("Turned on the light", {"light.pendant": "on"})
    assert home.say("Set the lantern to 40%.") == ("Brightness set", {"light.lantern": "on"})


@needs_espeak
def test_it_is_the_ears_too(home):
    def heard(samples):
        form = "format=wav; codec=pcm; sample_rate=16000; bit_rate=16; channel=1; language=en"
        headers = {"Authorization": f"Bearer {home.keys['admin']}", "X-Speech-Content": form}
        sound = (samples * 32767).astype("<i2").tobytes()
        return requests.post(f"{home.url}/api/stt/stt.embrace_bert", sound, headers=headers, timeout=600).json()["text"]

    for verb, state in (("Turn on", "on"), ("Switch off", "off")):
        text = heard(espeak(f"{verb} the Anglepoise.", "en-us", Random(0)))
        assert "anglepoise" in text.lower() and home.say(text)[1] == {"light.anglepoise": state}
    assert heard(np.random.default_rng(0).normal(0, 0.1, 48_000)) == ""


def test_an_area_switches_its_lights_and_not_its_lock(home):
    home.say("Turn on the lantern.")
    assert home.say("Switch off the entry lights.") == ("Turned off the lights", {"light.lantern": "off"})
    assert home.say("Turn off the front door.")[1] == {}


def test_the_satellites_room(home):
    assert home.say("Turn on the lights.")[1] == {"light.anglepoise": "on"}
    assert home.say("Turn off the lights.")[1] == {"light.anglepoise": "off"}


def test_it_asks_which_light_and_listens_again(home):
    assert home.say("Turn on the light.", conversation_id=None) == (
        "Anglepoise, Counter strip, Lantern or Pendant?",
        {},
    )
    assert home.result["continue_conversation"]
    same = {"conversation_id": home.result["conversation_id"]}
    assert home.say("The entry one.", conversation_id="another")[1] == {}
    assert home.say("The entry one.", **same)[1] == {"light.lantern": "on"}
    assert not home.result["continue_conversation"]
    assert home.say("Turn it off.", **same)[1] == {"light.lantern": "off"}


def test_the_kitchen_one(home):
    home.say("Turn off the kitchen lights.")
    home.say("Turn on the light.", conversation_id="kitchen")
    assert home.say("The kitchen one.", conversation_id="kitchen")[1].keys() == {"light.pendant", "light.counter_strip"}
    home.say("Turn them off.", conversation_id="kitchen")


def test_a_timer(home):
    assert home.say("Set a timer for half an hour.") == ("Timer set for 30 minutes", {"sensor.timer": "1800"})


def test_a_question_and_a_lock(home):
    assert home.say("Is the front door locked?") == ("Yes", {})
    assert home.say("Unlock the front door.") == ("Unlocking", {"lock.front_door": "unlocked"})
    assert home.say("What is the state of the front door?") == ("Front door is unlocked", {})


def test_a_decline_is_spoken_and_what_is_not_exposed_is_unknown(home):
    spoken, changed = home.say("Unlock the safe.")
    assert spoken.startswith("Sorry") and not changed
    assert home.say("Turn on the counter strip tomorrow.")[1] == {}


def test_a_list(home):
    assert home.say("Add oat milk to the shopping list.") == ("Added oat milk", {"todo.shopping_list": "1"})


@pytest.mark.skipif("AGENT" in os.environ, reason="that agent has no custom sentences")
def test_a_custom_sentence(home):
    assert home.say("It's reading time.") == ("Enjoy your book", {"light.anglepoise": "on"})


def test_a_new_name_counts_at_once_and_is_never_run_as_a_template(home):
    home.ask(
        "config/entity_registry/update", entity_id="light.counter_strip", name="Worktop {{ 6*7 }}", aliases=["glow"]
    )
    assert home.say("Turn on the glow.")[1] == {"light.counter_strip": "on"}
    assert home.say("What is the state of the glow?")[0] == "Worktop {{ 6*7 }} is on"


def test_no_client_replaces_the_homes_names(home):
    answer = requests.put(f"{home.agents_url}/values", json={"name": ["Other"]}, timeout=60)
    assert not answer.ok and "from Home Assistant" in answer.json()["error"]


@pytest.mark.parametrize(("token", "words"), [("user", "no administrator's"), ("wrong", "refused the token")])
def test_a_token_that_will_not_do_ends_the_server_and_is_not_shown(home, agent, token, words):
    token = home.keys.get(token, "not-a-token")
    with serving(agent, home, token) as server:
        shown = "".join(server.communicate(timeout=120))
        assert server.returncode == 2 and words in shown and token not in shown


def test_it_answers_while_home_assistant_restarts_and_follows_it_again(home):
    home.stop()
    with socket.create_connection(("127.0.0.1", home.wyoming), timeout=60) as link, link.makefile("rwb") as file:
        write_event(Transcript("Turn on the pendant.").event(), file)
        assert read_event(file).data["entities"] == [{"name": "name", "value": "light.pendant"}]
    home.start()
    home.ask("config/area_registry/update", area_id="kitchen", name="Scullery")
    deadline = time.monotonic() + 30
    while not (changed := home.say("Turn on the scullery lights.")[1]) and time.monotonic() < deadline:
        time.sleep(0.5)
    assert changed == {"light.pendant": "on", "light.counter_strip": "on"}
