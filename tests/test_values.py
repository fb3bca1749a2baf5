"""Lists, the values file, and how both correct a tagger."""

import json
import re
from datetime import date

import numpy as np
import pytest
from conftest import write_jsonl
from tiny import ROWS

from dataset_scripts.values import read_values
from embrace_bert import Source, UserError, augment, evaluate, load, train
from embrace_bert.models.decoding import Unit, decode_slots, tidied
from embrace_bert.training.noising import TrainingNoise
from embrace_bert.understanding.hypotheses import best_reading
from embrace_bert.understanding.reading import Reader
from embrace_bert.understanding.resolver import Resolver
from embrace_bert.understanding.stretches import Tagged
from perturbation_aug.languages import ENGLISH

VALUES = {
    "area": ["kitchen", "garage"],
    "device": {
        "vacuum": ["Roomba"],
        "heater": ["garage heater"],
        "lamp": ["bedside lamp", "night light"],
        "back": ["back door"],
        "front": ["front door"],
        "second": ["lamp 2"],
    },
    "drink": ["iced mocha", "latte", "twelve ounce"],
    "person": ["Siobhan Kelly", "Ann Lee", "Tom Lee", "Chris Hall", "Kris Wood"],
    "wait": "duration",
}
RESOLVER = Resolver(ENGLISH).with_values(VALUES)
NAMES = list(VALUES)


@pytest.mark.parametrize(
    ("slot", "words", "resolved", "alternatives"),
    [
        ("drink", "eye smoker", "iced mocha", []),
        ("drink", "12-Ounce", "twelve ounce", []),
        ("device", "bed tight lamp", "lamp", []),
        ("device", "lamp two", "second", []),
        ("person", "Shivon", "Siobhan Kelly", []),
        ("person", "Chris", "Chris Hall", ["Kris Wood"]),
        ("person", "Lee", None, ["Ann Lee", "Tom Lee"]),
        ("device", "garage door", None, []),
        ("device", "thermostat", None, []),
        ("person", "?", None, []),
    ],
)
def test_words_resolve_by_sound_or_to_nothing(slot, words, resolved, alternatives):
    found = RESOLVER.resolve(slot, words, date.today())
    assert (found.value, [other["resolved"] for other in found.alternatives]) == (resolved, alternatives)


def test_a_long_list_is_searched_by_sound_too():
    words = ENGLISH.common_words(9000)[3000:]
    people = [f"{first} {last}" for first, last in zip(words[::2], words[1::2], strict=True)]
    resolver = RESOLVER.with_values({"person": [*people, "Siobhan Kelly"]})
    assert resolver.of("person").is_long
    assert resolver.resolve("person", "Shivon Kelley", date.today()).value == "Siobhan Kelly"


def reading(marked):
    """What comes of a tagger that is 98% sure of the slots marked as [words](name)."""
    text, units, tags = "", [], []
    for inside, name, outside in re.findall(r"\[(.*?)\]\((\w+)\)|(\S+)", marked):
        for at, word in enumerate((inside or outside).split()):
            units.append(Unit(len(units), len(text), len(text) + len(word)))
            tags.append(2 * NAMES.index(name) + 1 + bool(at) if name else 0)
            text += f"{word} "
    probabilities = 0.978 * np.eye(11)[tags] + 0.002
    tagged = Tagged(text, units, probabilities, decode_slots(text, units, np.log(probabilities), NAMES))
    return text, Reader(NAMES, (), RESOLVER, date.today()).read(tagged, None)


@pytest.mark.parametrize(
    ("marked", "wanted"),
    [
        ("turn on the [Roomba](area)", [("device", "Roomba", "vacuum")]),
        ("turn on the [garage](area) [heater](device)", [("device", "garage heater", "heater")]),
        ("turn on the bedside lamp", [("device", "bedside lamp", "lamp")]),
        ("a [latte now](drink)", [("drink", "latte now", "latte")]),
        ("wait [an hour](wait) and a half", [("wait", "an hour and a half", 5400)]),
        ("wait [1 hour](wait) [20 minutes](wait)", [("wait", "1 hour 20 minutes", 4800)]),
        ("turn on the [thermostat](device)", [("device", "thermostat", None)]),
        ("that is all for today", []),
    ],
)
def test_values_correct_the_tagger(marked, wanted):
    found = [(slot["name"], slot["value"], slot["resolved"]) for slot in reading(marked)[1].slots]
    assert [(name, resolved) for name, _, resolved in found] == [(name, resolved) for name, _, resolved in wanted]
    assert all(words.startswith(value) for (_, value, _), (_, words, _) in zip(found, wanted, strict=True))


def test_another_hypothesis_gives_the_value_but_the_span_is_of_the_best_guess():
    texts, readings = zip(
        reading("an [ace muck up](drink) please"), reading("an [iced mocha](drink) please"), strict=True
    )
    (slot,) = best_reading(texts, readings, ENGLISH).slots
    assert slot["resolved"] == "iced mocha" and slot["value"] == texts[0][slot["start"] : slot["end"]] == "ace muck up"


@pytest.mark.parametrize(
    ("text", "pieces", "wanted"),
    [
        ("Wake me at 6:15.", ["6:15."], ["6:15"]),
        ("We need butter.", ["butter", "."], ["butter"]),
        ("set it to -18", ["-", "18"], ["-18"]),
        ("at 6:15", ["6:", "15"], ["6:15"]),
        ('play "Help", now', ['"Help",'], ["Help"]),
        ("open Yahoo!", ["Yahoo!"], ["Yahoo!"]),
        ("at 5 p.m.", ["5 p.m"], ["5 p.m."]),
        ("from 5-10", ["5", "10"], ["5", "10"]),
    ],
)
def test_the_edges_of_a_slot(text, pieces, wanted):
    slots = [
        {"name": "a", "start": text.index(piece), "end": text.index(piece) + len(piece), "score": 1} for piece in pieces
    ]
    assert [slot["value"] for slot in tidied(text, slots, ["yahoo!"])] == wanted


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
    model, text = load(joint), "Will it rain tomorrow?"
    assert model.predict(text, values={"day": "date"}, now="2025-02-28")["slots"][0]["resolved"] == "2025-03-01"
    assert "resolved" not in model.predict(text)["slots"][0]
    found = load(joint, values={"person": {"7": ["Sarah"]}}).predict("Please call Sarah now.")
    assert [(command["label"], [slot["resolved"] for slot in command["slots"]]) for command in found["commands"]] == [
        ("make_call", ["7"])
    ]


def test_training_stores_the_values_and_draws_on_them(encoder, tmp_path):
    rows = [row for row in ROWS if row["label"] == "make_call"]
    values = {"person": ["Zebedee"], "time": "time"}
    noise = TrainingNoise(rows, None, 0, values=read_values(values))
    assert any("Zebedee" in noise.copy_of(row, at, 0)["text"] for at, row in enumerate(rows))
    train(rows, tmp_path / "model", encoder=encoder, values=values, steps=60, learning_rate=4e-3)
    assert [slot["resolved"] for slot in load(tmp_path / "model").predict("Call Zebedee.")["slots"]] == ["Zebedee"]


def test_rasa_synonyms_lookups_and_values_become_lists(tmp_path):
    (tmp_path / "nlu.yml").write_text(
        "nlu:\n- intent: go\n  examples: |\n    - to [NYC](city:New York) on [Friday](day)\n    - to [Ely](city)\n"
        "- synonym: New York\n  examples: |\n    - Big Apple\n- lookup: city\n  examples: |\n    - Leeds\n"
    )
    source = Source(tmp_path / "nlu.yml")
    assert source.values(source) == {
        "city": {"Leeds": ["Leeds"], "New York": ["New York", "NYC", "Big Apple"], "Ely": ["Ely"]}
    }


def test_digits_are_an_id_for_a_name_and_a_number_for_a_number(tmp_path):
    (tmp_path / "a.mdm.yml").write_text(
        "nlu:\n- intent: go\n  examples: |\n    - [two](people:2) in [economy](cabin:2)\n"
    )
    source = Source(tmp_path / "a.mdm.yml")
    assert source.values(source) == {"people": "number", "cabin": {"2": ["2", "economy"]}}
    rows = Source([{"text": "bob", "slots": [{"name": "who", "start": 0, "end": 3, "resolved": "1042"}]}])
    assert rows.values(rows) == {"who": {"1042": ["bob"]}}


def test_a_slot_with_a_role_can_be_free_and_a_set_is_no_list():
    assert RESOLVER.of("area.from") and not RESOLVER.without(["area.from"]).of("area.from")
    with pytest.raises(UserError, match="set"):
        RESOLVER.with_values({"area": {"attic": {"loft", "attic"}}})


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
