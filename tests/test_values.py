"""Lists, the values file, and how both correct a tagger."""

import json
import re
from datetime import date

import pytest
from conftest import write_jsonl
from keywords import keyword_model, tagged
from tiny import ROWS

from dataset_scripts.values import read_values, values_as_text
from embrace_bert import Source, UserError, augment, evaluate, load, train
from embrace_bert.models.decoding import tidied
from embrace_bert.training.noising import TrainingNoise
from embrace_bert.understanding.candidates.hypotheses import best_of_hypotheses, is_complete
from embrace_bert.understanding.candidates.resolver import Resolver
from embrace_bert.understanding.candidates.tagging import Retagger, Tagging
from embrace_bert.understanding.knowledge import IntentFacts
from embrace_bert.understanding.prediction import described
from embrace_bert.understanding.slots import FreeSlot, UnresolvedSlot, value_of
from embrace_core.catalogue import Catalogue
from embrace_core.languages import ENGLISH, get_language
from embrace_core.slot_values import Entry, Listed, Typed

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
RESOLVER = Resolver.over(Catalogue.parse(VALUES), ENGLISH)
NAMES = [*VALUES, "area.from"]


@pytest.mark.parametrize(
    ("slot", "words", "resolved", "alternatives"),
    [
        ("drink", "eye smoker", "iced mocha", []),
        ("drink", "12-Ounce", "twelve ounce", []),
        ("device", "bed tight lamp", "lamp", []),
        ("device", "lamp two", "second", []),
        ("person", "Shivon", "Siobhan Kelly", []),
        ("person", "Chris", None, ["Chris Hall", "Kris Wood"]),
        ("person", "Lee", None, ["Ann Lee", "Tom Lee"]),
        ("device", "garage door", None, []),
        ("device", "side door", None, []),
        ("device", "lamp 3", None, []),
        ("person", "Tom Smith", None, []),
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
    resolver = RESOLVER.updated(Catalogue.parse({"person": [*people, "Siobhan Kelly"]}))
    assert resolver.index_of("person").is_long
    assert resolver.resolve("person", "Shivon Kelley", date.today()).value == "Siobhan Kelly"


def retagged(marked, facts=None):
    """What comes of a tagger that is sure of the slots marked as [words](name)."""
    text, slots = "", []
    for inside, name, outside in re.findall(r"\[(.*?)\]\(([\w.]+)\)|(\S+)", marked):
        if name:
            slots.append(FreeSlot(name, len(text), len(text) + len(inside), inside, 0.98))
        text += f"{inside or outside} "
    return Retagger(NAMES, (), RESOLVER, date.today())(tagged(text, slots, NAMES), facts)


@pytest.mark.parametrize(
    ("marked", "wanted"),
    [
        ("turn on the [Roomba](area)", [("device", "Roomba", "vacuum")]),
        ("turn on the [garage](area) [heater](device)", [("device", "garage heater", "heater")]),
        ("turn on the [garage](area) heeter", [("device", "garage heeter", "heater")]),
        ("turn on the bedside lamp", [("device", "bedside lamp", "lamp")]),
        ("a [latte now](drink)", [("drink", "latte now", "latte")]),
        ("wait [an hour](wait) and a half", [("wait", "an hour and a half", 5400)]),
        ("wait [1 hour](wait) [20 minutes](wait)", [("wait", "1 hour 20 minutes", 4800)]),
        ("turn on the [thermostat](device)", [("device", "thermostat", None)]),
        ("that is all for today", []),
    ],
)
def test_values_correct_the_tagger(marked, wanted):
    found = [(slot.name, slot.words, value_of(slot)) for slot in retagged(marked).slots]
    assert [(name, resolved) for name, _, resolved in found] == [(name, resolved) for name, _, resolved in wanted]
    assert all(words.startswith(value) for (_, value, _), (_, words, _) in zip(found, wanted, strict=True))


def test_a_small_word_is_no_misheard_name():
    resolver = Resolver.over(Catalogue.parse({"person": ["mom", "An"]}), ENGLISH)
    assert resolver.resolve("person", "my", date.today()).value == "mom"
    retag = Retagger(NAMES, (), resolver, date.today())
    heard = (tagged(f"call {word}", [FreeSlot("person", 5, 7, word, 0.98)], NAMES) for word in ("my", "an"))
    assert [list(map(value_of, retag(each, None).slots)) for each in heard] == [[], ["An"]]


def test_another_hypothesis_gives_the_value_but_the_span_is_of_the_best_guess():
    first, second = retagged("an [ace muck up](drink) please"), retagged("an [iced mocha](drink) please")
    (slot,) = best_of_hypotheses([first, second], RESOLVER)
    assert slot.value == "iced mocha" and slot.words == first.text[slot.start : slot.end] == "ace muck up"


def heard(best_guess, *others):
    return [value_of(slot) for slot in best_of_hypotheses(list(map(retagged, [best_guess, *others])), RESOLVER)]


def test_no_hypothesis_overrules_a_best_guess_that_is_on_the_list():
    assert heard("a [latte](drink)", *["a [iced mocha](drink)"] * 4) == ["latte"]


def test_a_name_that_is_only_a_piece_of_what_the_tagger_marked_may_give_way():
    others = ["turn on the [garage heater](device)"] * 2
    assert heard("turn on the [garage hmm](device)", *others) == ["heater"]
    assert heard("turn on the [garage](area) hmm", *others) == ["garage"]


@pytest.mark.parametrize(
    ("marked", "required", "wanted"),
    [
        ("a [latte](drink) in [an hour](wait)", ["drink"], True),
        ("a [latte](drink) for shove on", ["drink", "person"], False),
        ("a [lattay](drink)", [], False),
        ("turn on the [garage hmm](device)", [], False),
        ("a lot to say", [], False),
    ],
)
def test_other_hypotheses_are_needed_unless_the_best_guess_has_every_value_exactly(marked, required, wanted):
    assert is_complete(retagged(marked), required, RESOLVER) == wanted


def test_a_name_that_no_hypothesis_has_is_less_likely_than_after_one_guess():
    def score(*said):
        return RESOLVER.look_up("person", tuple((each, 1 / len(said)) for each in said)).probability

    assert score("Tom Leap", "Tom Lee") > score("Tom Leap") > score("Tom Leap", "tom leap")


def test_a_hypothesis_that_was_cut_off_does_not_remove_a_slot():
    first = Tagging("lights off in the loft", (UnresolvedSlot("area", 18, 22, "loft", 1),), -2.5)
    (slot,) = best_of_hypotheses([first, Tagging("lights off", (), 0.0)], RESOLVER)
    assert (slot.words, value_of(slot)) == ("loft", None)


def test_two_pieces_of_one_name_are_judged_together():
    (slot,) = retagged("turn on the [night](device) [heater](device)", IntentFacts({"device": 1})).slots
    assert (slot.words, value_of(slot)) == ("night heater", None)


@pytest.mark.parametrize(
    ("marked", "frame_words", "wanted"),
    [
        ("Roomba the [garage](area)", [], ["vacuum", "garage"]),
        ("Roomba the [garage](area)", ["roomba", "the"], ["garage"]),
        ("start the [Roomba](area)", ["roomba", "the"], ["vacuum"]),
        ("turn on the bedside lamp", ["lamp", "the"], ["lamp"]),
    ],
)
def test_a_word_that_frames_the_request_is_a_name_only_with_other_words_or_if_the_tagger_says_so(
    marked, frame_words, wanted
):
    facts = IntentFacts({"device": 1, "area": 1}, frame_words=frame_words)
    assert list(map(value_of, retagged(marked, facts).slots)) == wanted


def test_the_lists_add_only_slots_that_the_intent_takes():
    assert retagged("turn on the bedside lamp", IntentFacts({"area": 1})).slots == ()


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


def test_a_slot_with_a_role_takes_its_entitys_values_unless_it_is_free():
    assert value_of(*retagged("from the [garage](area.from)", IntentFacts({"area.from": 1})).slots) == "garage"
    (slot,) = retagged("from the [garage](area.from)", IntentFacts({"area.from": 1}, free_slots=["area.from"])).slots
    assert isinstance(slot, FreeSlot)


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


def test_a_sharp_s_and_its_capitals_are_one_name():
    index = Resolver.over(Catalogue.parse({"street": ["Hauptstraße"]}), get_language("de")).indexes["street"]
    assert index.has_name("HAUPTSTRASSE") and index.has_name("Hauptstraße")
