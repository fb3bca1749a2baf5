"""The values file, and where else values come from and go to."""

import json
import re

import pytest
from conftest import write_jsonl
from keywords import keyword_model
from tiny import ROWS

from dataset_scripts.values import read_values, values_as_text
from embrace_bert import Source, UserError, augment, evaluate, load, train
from embrace_bert.training.noising import TrainingNoise
from embrace_bert.understanding.prediction import described
from embrace_core.catalogue import Catalogue
from embrace_core.slot_values import Entry, Listed, Typed


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("time: tiem", 'slot "time".*Did you mean "time"'),
        ("size: [small, [a]]", 'slot "size", entry 2.*quotes'),
        ("device:\n  light.a:\n", 'entry "light.a".*no names'),
        ("size: [a]\nsize: [b]", "line 2.*twice"),
        ("- a", "names of slots"),
    ],
)
def test_a_bad_values_file_names_the_entry_and_the_fix(cli, tmp_path, content, words):
    (tmp_path / "v.yaml").write_text(content)
    assert re.search(
        f"(?s)v.yaml.*{words}", cli("predict", "unreached", "hi", "--values", tmp_path / "v.yaml", status=2).err
    )


def test_values_change_for_one_call_and_dates_count_from_now(joint):
    model, text = load(joint), "Weather for tomorrow, please."
    assert model.predict(text, values={"day": "date"}, now="2025-02-28")["slots"][0]["resolved"] == "2025-03-01"
    assert "resolved" not in model.predict(text)["slots"][0]
    found = load(joint, values={"person": {"7": ["Sarah"]}}).predict("Can you phone Sarah for me?")
    assert [described(command) for command in found["commands"]] == ["make_call person=7"]


def test_training_stores_the_values_and_draws_on_them(encoder, tmp_path):
    rows = [row for row in ROWS if row["label"] == "make_call"]
    values = {"person": ["Zebedee"], "time": "time"}
    noise = TrainingNoise(rows, None, 0, catalogue=read_values(values))
    assert any("Zebedee" in noise.copy_of(row, at, 0)["text"] for at, row in enumerate(rows))
    train(rows, tmp_path / "model", encoder=encoder, values=values, steps=60, learning_rate=4e-3)
    assert [slot["resolved"] for slot in load(tmp_path / "model").predict("Call Zebedee.")["slots"]] == ["Zebedee"]


def test_rasa_synonyms_lookups_and_values_become_lists(tmp_path):
    (tmp_path / "nlu.yml").write_text(
        "nlu:\n- intent: go\n  examples: |\n    - to [NYC](city:New York) on [Friday](day)\n    - to [Ely](city)\n"
        "- synonym: New York\n  examples: |\n    - Big Apple\n- lookup: city\n  examples: |\n    - Leeds\n"
    )
    source = Source(tmp_path / "nlu.yml")
    assert source.values(source).written() == {
        "city": {"Leeds": ["Leeds"], "New York": ["New York", "NYC", "Big Apple"], "Ely": ["Ely"], "*": []}
    }


def test_digits_are_an_id_for_a_name_and_a_number_for_a_number(tmp_path):
    (tmp_path / "a.mdm.yml").write_text(
        "nlu:\n- intent: go\n  examples: |\n    - [two](people:2) in [economy](cabin:2)\n"
    )
    source = Source(tmp_path / "a.mdm.yml")
    assert source.values(source).written() == {"people": "number", "cabin": {"2": ["2", "economy"], "*": []}}
    rows = Source([{"text": "bob", "slots": [{"name": "who", "start": 0, "end": 3, "resolved": "1042"}]}])
    assert rows.values(rows).written() == {"who": {"1042": ["bob"]}}


def test_a_catalogue_is_typed_and_reads_back_as_it_is_written():
    catalogue = Catalogue.parse({"who": {7: "Ann", "b": ["Bob", " Rob "]}, "when": "time", "size": ["small"]})
    assert catalogue.of("who.from") == Listed((Entry("7", ("Ann",)), Entry("b", ("Bob", "Rob"))))
    assert catalogue.of("when") == Typed("time") and catalogue.of("where") is None
    assert Catalogue.parse(json.loads(values_as_text(catalogue, as_json=True))) == catalogue
    assert list(catalogue.serving(["who.to", "where"]).slots) == ["who"]


def test_a_list_that_comes_again_is_not_indexed_again_and_a_type_replaces_a_list():
    model = keyword_model()
    first, second = (model.adjusted({"room": ["hall", "loft"]}).interpreter.resolver for _ in range(2))
    assert first.index_of("room") is second.index_of("room") is not model.interpreter.resolver.index_of("room")
    assert first.updated(Catalogue.parse({"room": "number"})).index_of("room") is None
    with pytest.raises(UserError, match="set"):
        model.adjusted({"room": {"attic": {"loft", "attic"}}})


def test_a_swapped_value_takes_its_old_meaning_with_it():
    rows = [
        {"text": f"to {words}", "slots": [{"name": "city", "start": 3, "end": 6, "value": city, "resolved": city}]}
        for words, city in (("NYC", "New York"), ("Ely", "Ely town"))
    ]
    made = {
        (row["text"], row["slots"][0]["value"], row["slots"][0].get("resolved"))
        for row in augment(rows, "swap-values", copies=30)
        if row["source"] == 0
    }
    assert made == {("to NYC", "New York", "New York"), ("to Ely", "Ely", None)}


def test_command_accuracy_needs_every_value_and_nothing_more():
    def model(text):
        return {"label": "order", "slots": [{"name": "size", "start": 0, "end": 3, "resolved": "large"}]}

    sizes = ([("size", "large")], [("size", "small")], [], [("size", "large"), ("milk", "soy")])
    rows = [
        {"text": f"big {at}", "label": "order", "slots": [{"name": name, "resolved": value} for name, value in slots]}
        for at, slots in enumerate(sizes)
    ]
    report = evaluate(model, [*rows, {"text": "big deal", "commands": []}], noise=["typing"])
    assert report["metric"] == "command_accuracy" and report["conditions"]["as_given"]["command_accuracy"] == 0.2


def test_check_finds_entries_that_sound_alike_and_values_in_no_list(cli, tmp_path):
    (tmp_path / "v.json").write_text(json.dumps({"who": ["Jon", "John", "Ann Lee"]}))
    rows = [{"text": f"call {name}", "slots": [{"name": "who", "value": name}]} for name in ("Ann", "Bartholomew")]
    found = json.loads(
        cli("check", write_jsonl(tmp_path / "a.jsonl", rows), "--values", tmp_path / "v.json", "--json").out
    )
    examples = {finding["kind"]: finding["examples"] for finding in found["findings"]}
    assert examples["alike_values"] == ["who: Jon / John"]
    assert [line.partition("line ")[2] for line in examples["unlisted_values"]] == ['2: who "Bartholomew"']
    with pytest.raises(UserError, match="not in the text"):
        list(Source([{"text": "call Ann", "slots": [{"name": "who", "value": "Bob"}]}]))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("device:\n  lamp: ~", 'entry "lamp": it has no names'),
        ("device: [lamp, ~]", "entry 2: it has no name"),
        ("device:\n  lamp: !secret x", "line 2: the tag !secret"),
        ("device: !include lamps.yaml", "line 1: the tag !include"),
    ],
)
def test_what_yaml_does_not_mean_as_a_name_is_refused(text, words, tmp_path):
    (tmp_path / "values.yaml").write_text(text)
    with pytest.raises(UserError, match=words):
        read_values(tmp_path / "values.yaml")


@pytest.mark.parametrize(
    ("text", "warnings"),
    [
        ("é:\n- Lámp #2\n- Lámp #3", ['line 2: the name is "Lámp", as YAML takes "#2"', "line 3"]),
        ("device:\n- Lamp # 2\n", ['takes "# 2" for a comment']),
        ("colour:\n  red:\n    names: [red]\n    resolved: #ff0000\n", ['takes "#ff0000"']),
        ("colour:\n  ~: [red]", ['"~" is taken for an id']),
        ("device:\n  lamp: null", ['line 2: "null" is taken for a name']),
        ("device:\n- 'Lamp #2' # mine\n- Lamp # a note\n- null\n- Stop!", []),
    ],
)
def test_a_name_that_yaml_may_have_changed_gets_a_warning(text, warnings, tmp_path, caplog):
    (tmp_path / "values.yaml").write_text(text)
    read_values(tmp_path / "values.yaml")
    assert len(caplog.messages) == len(warnings) and all(map(str.__contains__, caplog.messages, warnings))
