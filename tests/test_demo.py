"""`embrace-bert demo`."""

import json
import sys
from itertools import chain

from keywords import keyword_model

from embrace_bert import evaluate, load
from embrace_bert.cli.commands.demo import reply
from embrace_bert.demo import SAMPLE
from embrace_bert.demo.tour import CONTACTS, TOUR

CONVERSATIONS = [turns for part in TOUR.values() for turns in part]


def test_it_shows_the_answers_and_the_scores_of_the_models_that_it_leaves(cli, encoder, tmp_path, monkeypatch):
    folder = tmp_path / "demo"
    monkeypatch.setenv("PATH", str(tmp_path))  # as after `make demo`, which activates no environment
    out = cli("demo", "-o", folder, "--encoder", encoder, "--steps", 60).out
    model = load(folder / "with-noise", values={"person": CONTACTS})
    for turns in CONVERSATIONS:
        context = {}
        for text in turns:
            answer = model.predict({"text": text, "context": context})
            assert f"> {text}\n    {reply(answer)}\n" in out
            context = answer["context"]
    for name in ("without-noise", "with-noise"):
        found = evaluate(folder / name, SAMPLE / "test.jsonl", noise=["none"])["conditions"]["as_given"]
        figures = (f"{100 * found[key]:.1f}" for key in ("right_actions", "wrong_actions", "declines"))
        assert " ".join([*name.split("-"), *figures]) in " ".join(out.split())
    assert str(folder / "report.html") in out and "without-noise" in (folder / "report.html").read_text()
    assert f"{sys.executable} -m embrace_bert serve {folder / 'with-noise'}" in out
    assert json.loads((folder / "with-noise" / "config.json").read_text())["training_mixes"] == ["slots"]


def test_a_reply_is_the_commands_a_question_or_a_reason():
    acted, asked, declined = map(reply, keyword_model().predict(["turn on the lamp", "turn on", "[Music]"]))
    assert acted == "on device=lamp" and asked.startswith("asks: ") and asked.endswith("?")
    assert declined == "does nothing (out_of_scope): No words were said."


def test_the_model_learns_none_of_the_tour():
    learnt = ((SAMPLE / "train.jsonl").read_text() + (SAMPLE / "values.json").read_text()).lower()
    assert not [text for text in chain(CONTACTS, *CONVERSATIONS) if text.lower() in learnt]
