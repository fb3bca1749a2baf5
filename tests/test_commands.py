"""From what a model read to commands: parts, scores and the decision. `test_checks.py` has the declines."""

import json

import pytest
import torch
from conftest import write_jsonl
from keywords import keyword_model, understand

from embrace_bert import Source, evaluate, load
from embrace_bert.training.prototypes import prototypes
from embrace_bert.understanding.prediction import described


@pytest.mark.parametrize(
    ("text", "commands"),
    [
        ("turn on the lamp", "on device=lamp"),
        ("is it possible to turn on the lamp", "on device=lamp"),
        ("why not turn on the lamp", "on device=lamp"),
        ("turn on the lamp and switch off the fan", "on device=lamp; off device=fan"),
        ("turn on the lamp. Turn off the fan", "on device=lamp; off device=fan"),
        ("turn the lamp on there and the fan off", "on device=lamp; off device=fan"),
        ("turn on the lamp. Play. Turn off the fan", "on device=lamp; play; off device=fan"),
        ("turn on the salt and pepper light", "on device=mill"),
        ("turn on the lamp and turn on the lamp", "on device=lamp"),
        ("turn on the lamp, the lamp", "on device=lamp"),
        (
            "turn on the lamp and turn off the lamp and turn on the lamp",
            "on device=lamp; off device=lamp; on device=lamp",
        ),
        # One verb for a list of objects, which share the other slots
        ("turn off the lamp and the fan", "off device=lamp; off device=fan"),
        ("turn the lamp and the fan off in the attic", "off device=lamp room=attic; off device=fan room=attic"),
        # A part borrows the verb of the nearest request before it
        ("turn off the lamp in the attic and the fan", "off device=lamp room=attic; off device=fan"),
        ("turn on the lamp and turn off the fan and the zyxel", "on device=lamp; off device=fan; off device=oddity"),
        ("timer for ten minutes and turn off the lamp and the fan", "timer wait=600; off device=lamp; off device=fan"),
    ],
)
def test_requests_become_commands_whose_slots_point_into_the_text(text, commands):
    found = understand(text)
    assert "; ".join(map(described, found["commands"])) == commands and found["declined"] is None
    slots = [slot for command in found["commands"] for slot in command["slots"]]
    assert all(text[slot["start"] : slot["end"]] == slot["value"] for slot in slots)
    assert all(slot["value"] == slot["resolved"] for slot in slots if slot["resolved"] in ("lamp", "fan"))


@pytest.mark.parametrize(
    ("text", "declined", "words"),
    [
        ("turn on the lamp and order a pizza", "unsure", "order a pizza"),
        ("turn on the lamp and maybe turn off the fan", "unsure", "maybe turn off the fan"),
        ("turn on the lamp and the fan and turn off everything", "unresolved", "turn off everything"),
        ("turn on the lamp there and the gizmo", "unresolved", "gizmo"),
        ("turn on the lamp and the gizmo", "unresolved", "gizmo"),
        ("turn on the lamp and turn off the fan, never mind", "negated", "never mind"),
        ("turn on the fan there but the lamp", "negated", "but the lamp"),
        ("turn on the lamp in the attic and the kitchen", "unresolved", "the kitchen"),
    ],
)
def test_if_one_part_is_declined_so_is_the_whole(text, declined, words):
    found = understand(text)
    assert (found["commands"], found["declined"], found["label"]) == ([], declined, "on")
    assert text[found["why"]["start"] : found["why"]["end"]] == words


def test_the_whole_does_not_count_where_it_passes_over_a_part_that_asks_for_something_else():
    found = understand("On. Play, lamp")  # as one request, it would switch on the lamp
    assert (found["commands"], found["why"]["check"], found["why"]["end"]) == ([], "missing_slot", 2)
    assert [described(command) for command in understand("On, on, lamp")["commands"]] == ["on device=lamp"]


def test_an_utterance_is_cut_into_five_parts_at_most():
    def said(count):
        return " and ".join(f"turn {('on', 'off')[number % 2]} the lamp" for number in range(count))

    assert [len(understand(said(count))["commands"]) for count in (5, 6)] == [5, 0]


def test_free_text_is_no_list_of_objects():
    assert not understand("play blues and jazz")["commands"]


def test_the_model_runs_once_on_the_rows_and_at_most_once_on_all_their_parts():
    model = keyword_model()
    model.predict(["turn on the lamp", "turn off the lamp and the fan"])
    assert len(model.reader.batches) == 1
    model.predict(["turn on the zyxel", "turn on the lamp and turn off the zyxel and the fan", "turn on the lamp"])
    _, rows, parts = model.reader.batches
    assert len(rows) == 3 and len(set(parts)) == len(parts) and "turn off the fan" in parts


def test_an_odd_name_is_read_again_with_a_familiar_one():
    model = keyword_model()
    (command,) = model.predict("turn on the zyxel")["commands"]
    assert model.reader.batches[1] == ["turn on the lamp"] and described(command) == "on device=oddity"
    assert command["score"] == pytest.approx(0.98, abs=0.02)


def test_a_familiar_name_is_one_from_training():
    assert understand("turn on the zyxel", values={"device": ["ternary", "zyxel"]})["commands"]


def test_a_familiar_name_that_changes_the_intent_raises_no_score():
    def acts(familiar):
        model = keyword_model(values={"device": [familiar, "zyxel"]})
        return bool(model.predict("the zyxel off")["commands"])

    assert acts("desk lamp") and not acts("timer lamp")


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        ("tern on attic left blind", True),
        ("tern on the attic left blind and so forth as it were, that sort of thing, you know the way it goes", False),
        ("tern on salt and pepper light", False),
        ("tern attic left blind", False),
    ],
)
def test_a_text_that_is_mostly_names_is_in_scope_if_it_says_what_to_do(text, acts):
    assert bool(understand(text)["commands"]) == acts


def test_a_threshold_replaces_the_stored_one():
    assert understand("maybe turn on the lamp", min_score=0.2)["commands"]
    assert not understand("turn on the lamp", min_score=0.999)["commands"]
    assert keyword_model(threshold=0.2).predict("maybe turn on the lamp")["commands"]
    assert not keyword_model(threshold=0.999).predict("turn on the lamp and turn off the fan")["commands"]
    assert keyword_model(threshold=0.999).predict("turn on the lamp", min_score=0)["commands"]


def test_a_slot_says_whether_it_has_values():
    (free,), (unresolved,), (tie,) = (understand(text)["slots"] for text in ("play x", "on gizmo", "on blind"))
    assert "resolved" not in free and unresolved["resolved"] is None and "alternatives" not in unresolved
    assert tie["resolved"] is None and [each["resolved"] for each in tie["alternatives"]] == ["left", "right"]


def test_a_users_own_why_passes_through_but_an_old_predictions_does_not():
    declined = understand("turn on the gizmo")
    assert understand({"text": "turn on the gizmo", "why": "a test"})["why"] == "a test"
    assert understand(declined, values={"device": ["gizmo"]})["why"] is None


def test_the_explanation_has_every_step():
    lines = keyword_model().with_explanation().predict("turn on the zyxel there and the gizmo")["explanation"]
    assert [line.split(",")[0] for line in lines if line[0] != " "] == [
        "1. Parts",
        "2. Readings",
        "3. Candidates",
        "4. Checks",
        "5. Decision",
        "6. Conversation",
    ]
    assert {
        '"turn on the zyxel there" | "the gizmo", after "turn on"',
        "intents: on 0.99",
        'device "zyxel": oddity 1.00',
        'device "gizmo": unresolved',
        'unknown_value objects: Nothing on the list for "device" is called "gizmo".',
        "roles: all request",
        "score 0.99 = intent 0.99 × in scope 1.00 × all words explained 1.00 × values 1.00",
    } <= set(map(str.strip, lines))
    assert lines[-1].strip() == "=> no action: unresolved (unknown_value)"


def test_predict_says_why_and_explains(cli, joint):
    text = "Don't call mom.\x1b[2J"
    assert '=> no action: negated (negation: "Don\'t" says not to do it.)' in cli("predict", joint, text).out
    explained = cli("predict", joint, text, "--explain").out
    assert "negation objects" in explained and "\x1b" not in explained
    row = json.loads(cli("predict", joint, text, "--explain", "--json").out)
    assert row.pop("explanation")[0] == "1. Parts" and row == json.loads(cli("predict", joint, text, "--json").out)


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
    found = evaluate(keyword_model(), data, noise=[], mistakes=tmp_path / "wrong.jsonl")["conditions"]["as_given"]
    assert [found[name] for name in ("right_actions", "wrong_actions", "declines")] == [1 / 3, 1 / 4, 1 / 3]
    assert [row["text"] for row in Source(tmp_path / "wrong.jsonl")] == [row["text"] for row in rows[1:3]]
    assert [row["predicted_why"] and row["predicted_why"]["check"] for row in Source(tmp_path / "wrong.jsonl")] == [
        None,
        "confidence",
    ]
    command = ("evaluate", "keywords:understand", data, "--noise", "none", "--fail-over")
    cli(*command, "wrong_actions=0.25")
    assert "wrong_actions is 0.2500" in "".join(vars(cli(*command, "wrong_actions=0.2", status=1)).values())


def test_the_report_counts_declines_by_check(cli, joint, tmp_path):
    def on(device):
        return [{"label": "on", "slots": [{"name": "device", "resolved": device}]}]

    rows = [
        {"text": "maybe turn on the fan", "commands": on("fan")},
        {"text": "maybe turn off the fan", "commands": on("fan")},
        {"text": "maybe turn on the lamp", "commands": on("lamp")},
        {"text": "don't turn on the lamp", "commands": []},
        {"text": "turn on the lamp", "commands": on("lamp")},
    ]
    report = evaluate(keyword_model(), rows, noise=[], html=tmp_path / "report.html")
    assert report["conditions"]["as_given"]["declines_by_check"] == [
        {"check": "confidence", "not_requests": 0, "wrong_guesses": 1, "right_guesses": 2},
        {"check": "negation", "not_requests": 1, "wrong_guesses": 0, "right_guesses": 0},
    ]
    page = (tmp_path / "report.html").read_text()
    assert "<th>confidence</th><td>0</td><td>1</td><td>2</td>" in page and "is under the threshold" in page
    acting = {each["threshold"]: each["right_actions"] for each in report["thresholds"]}
    assert (acting[0.2], acting[0.5]) == (3 / 4, 1 / 4)
    printed = cli("evaluate", joint, write_jsonl(tmp_path / "rows.jsonl", rows), "--noise", "none").out
    assert ["negation", "1", "0", "0"] in [line.split() for line in printed.splitlines()]


def test_the_report_shows_a_declined_row_whose_label_is_right(tmp_path):
    rows = [{"text": text, "label": "on"} for text in ("maybe turn on the fan", "turn on the fan")]
    evaluate(keyword_model(), rows, noise=[], html=tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert "Failing utterances: 1 of 2" in page and "is under the threshold" in page
