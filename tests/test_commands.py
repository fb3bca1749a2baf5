"""From what a model heard to commands or a decline. A keyword model stands in, so that each rule is seen alone."""

import re

import pytest
import torch
from conftest import write_jsonl

from embrace_bert import Source, evaluate, load
from embrace_bert.training.thresholds import prototypes
from embrace_bert.understanding.hypotheses import best_reading
from embrace_bert.understanding.interpreter import Heard, Interpreter
from embrace_bert.understanding.knowledge import IntentFacts, Knowledge
from embrace_bert.understanding.negation import is_negated, outside_slots
from embrace_bert.understanding.prediction import described
from embrace_bert.understanding.reading import Reading
from embrace_bert.understanding.resolver import Resolver
from embrace_bert.understanding.scope import absent_moods, is_in_mood
from embrace_bert.understanding.splitting import one_for_each
from perturbation_aug.languages import ENGLISH, get_language

DEVICES = {"lamp": "lamp", "fan": "fan", "salt and pepper light": "mill", "gizmo": None}
KNOWLEDGE = Knowledge(
    values={"device": {key: [name] for name, key in DEVICES.items() if key}},
    intents={
        label: IntentFacts(
            {"device": 1},
            ["device"],
            ["device"],
            True,
            deciding_words=[label],
            absent_moods=["question", "past", "undoing"],
        )
        for label in ("on", "off")
    },
)


def hear(text):
    words = re.findall(r"\b(on|off)\b", text.lower())
    slots = [
        {"name": "device", "start": found.start(), "end": found.end(), "value": found[0], "resolved": DEVICES[found[0]]}
        for found in re.finditer("|".join(DEVICES), text)
    ]
    score = 0.3 if "maybe" in text else 0.99
    prediction = {"text": text, "label": [*words, "on"][0], "score": score, "slots": slots, "truncated": "…" in text}
    return Heard(prediction, [], 9.0 if words else -9.0, 0.9 if " and " in text else 0.0)


def understand(text, **settings):
    return Interpreter(KNOWLEDGE, Resolver(ENGLISH), ["device"], [], **settings)(hear(text), hear)


@pytest.mark.parametrize(
    ("text", "commands"),
    [
        ("turn on the lamp", ["on device=lamp"]),
        ("turn on the lamp and switch off the fan", ["on device=lamp", "off device=fan"]),
        ("turn off the lamp and the fan", ["off device=lamp", "off device=fan"]),
        ("turn on the salt and pepper light", ["on device=mill"]),
        (
            "turn on the lamp and turn off the lamp and turn on the lamp",
            [f"{way} device=lamp" for way in ("on", "off", "on")],
        ),
        ("is it possible to turn on the lamp", ["on device=lamp"]),
        ("why not turn on the lamp", ["on device=lamp"]),
    ],
)
def test_requests_become_commands_whose_slots_point_into_the_text(text, commands):
    found = understand(text)
    assert [described(command) for command in found["commands"]] == commands and found["declined"] is None
    assert all(
        text[slot["start"] : slot["end"]] == slot["value"] for each in found["commands"] for slot in each["slots"]
    )


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("don't turn on the lamp", "negated"),
        ("turn on the lamp, no, never mind", "negated"),
        ("turn on the fan but the lamp", "negated"),
        ("turn on everything except the fan", "negated"),
        ("turn on the lamp and the fan and turn off everything", "unsure"),
        ("Is the lamp on?", "out_of_scope"),
        ("Tom turned on the lamp last night", "out_of_scope"),
        ("I bought a lamp", "out_of_scope"),
        ("[Music]", "out_of_scope"),
        ("maybe turn on the lamp", "unsure"),
        ("turn on the lamp …", "unsure"),
        ("turn on the gizmo", "unresolved"),
        ("turn on", "unresolved"),
        ("turn on the lamp and turn off the gizmo", "unresolved"),
    ],
)
def test_a_decline_has_no_commands_but_keeps_the_best_guess(text, reason):
    found = understand(text)
    assert (found["commands"], found["declined"], found["label"]) == ([], reason, "on")


def test_a_repeated_slot_that_is_not_the_object_makes_no_second_command():
    text = "a latte with milk and cream"
    slots = [
        {"name": name, "start": text.index(word), "end": text.index(word) + len(word), "resolved": word}
        for name, word in (("drink", "latte"), ("extra", "milk"), ("extra", "cream"))
    ]
    assert one_for_each(text, slots, IntentFacts({"drink": 1, "extra": 1}, ["drink", "extra"]), ENGLISH) is None


def test_a_hypothesis_that_was_cut_off_does_not_remove_a_slot():
    first = Reading([{"name": "area", "start": 18, "end": 24, "value": "garage", "resolved": None}], -2.5)
    assert best_reading(["lights off in the garage", "lights off"], [first, Reading([], 0.0)], ENGLISH) == first


def test_an_intents_own_rows_say_which_moods_are_requests():
    assert absent_moods(["turn on the 0"], ENGLISH) == ["question", "past", "undoing"]
    assert absent_moods(["what's the weather", "stop the 0"], ENGLISH) == ["past"]
    assert is_in_mood("ist der 0 an", absent_moods(["mach den 0 an"], get_language("de")), get_language("de"))


def test_a_threshold_replaces_the_stored_one():
    assert understand("maybe turn on the lamp", threshold=0.2)["commands"]
    assert not understand("turn on the lamp", threshold=0.999)["commands"]


@pytest.mark.parametrize(
    ("code", "text", "negated"),
    [
        ("en", "Do not unlock the door.", True),
        ("en", "Don't forget to lock the door.", False),
        ("de", "Schalte das Licht nicht ein", True),
        ("de", "Schalte das Licht ein", False),
        ("fr", "N'allume pas la lampe", True),
        ("es", "No enciendas la luz", True),
    ],
)
def test_negation_in_several_languages(code, text, negated):
    assert is_negated(outside_slots(text, []), None, False, get_language(code)) == negated


def test_a_negation_inside_a_slot_or_in_the_intents_own_rows_forbids_nothing():
    title = outside_slots("play don't stop me now", [{"start": 5, "end": 22}])
    assert not is_negated(title, None, False, ENGLISH)
    cancelling = IntentFacts({}, negations=["prohibition"], plain_openers=["cancel"])
    assert not is_negated("don't wake me", cancelling, False, ENGLISH)
    assert is_negated("don't cancel the alarm", cancelling, False, ENGLISH)


def test_no_prototype_is_one_row_by_itself():
    vectors = torch.nn.functional.normalize(torch.randn(14, 8, generator=torch.Generator().manual_seed(0)), dim=-1)
    found = prototypes(vectors, torch.arange(14) // 7)
    assert len(found) == 4 and (found @ vectors.T).max() < 0.99


def test_a_trained_model_acts_and_declines(joint):
    model = load(joint)
    assert [command["label"] for command in model.predict("Call mom.")["commands"]] == ["make_call"]
    assert model.predict("Don't call mom.")["declined"] == "negated"
    assert model.predict("Call mom.", min_score=1)["commands"] == []


def test_actions_are_counted_gated_and_their_mistakes_written(cli, tmp_path, monkeypatch):
    def wanted(label, device):
        return [{"label": label, "slots": [{"name": "device", "resolved": device}]}]

    rows = [
        {"text": "turn on the lamp", "commands": wanted("on", "lamp")},
        {"text": "turn on the fan", "commands": wanted("off", "fan")},
        {"text": "maybe turn on the fan", "commands": wanted("on", "fan")},
        {"text": "I bought a lamp", "commands": []},
    ]
    data = write_jsonl(tmp_path / "rows.jsonl", rows)
    found = evaluate(understand, data, noise=[], mistakes=tmp_path / "wrong.jsonl")["conditions"]["as_given"]
    assert [found[name] for name in ("right_actions", "wrong_actions", "declines")] == [1 / 3, 1 / 4, 1 / 3]
    assert [row["text"] for row in Source(tmp_path / "wrong.jsonl")] == [row["text"] for row in rows[1:3]]
    command = ("evaluate", "test_commands:understand", data, "--noise", "none", "--fail-over")
    cli(*command, "wrong_actions=0.25")
    assert "wrong_actions is 0.2500" in "".join(vars(cli(*command, "wrong_actions=0.2", status=1)).values())
