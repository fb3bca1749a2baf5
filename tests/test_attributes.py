"""Entries that know their kind and their room, bounds, open lists, and values as a table."""

import json
from dataclasses import replace
from datetime import date

import openpyxl
import pytest
from conftest import write_jsonl
from keywords import INTENTS, keyword_model, tagged

from dataset_scripts.values import read_values, values_as_text
from embrace_bert import Source, UserError, evaluate
from embrace_bert.training.knowledge import with_kinds
from embrace_bert.understanding.candidates.resolver import Resolver
from embrace_bert.understanding.candidates.tagging import Retagger
from embrace_bert.understanding.compounds import with_compounds_apart
from embrace_bert.understanding.part import Part
from embrace_bert.understanding.prediction import described
from embrace_bert.understanding.slots import FreeSlot, value_of
from embrace_core.catalogue import Catalogue
from embrace_core.languages import ENGLISH, get_language

HOUSE = {
    "device": {
        "lamp.k": {"names": ["lamp"], "kind": "light", "room": "Kitchen"},
        "lamp.a": {"names": ["lamp"], "kind": "light", "room": "loft"},
        "fan.k": {"names": ["fan"], "kind": "fan", "room": "kitchen"},
        "blind.l": {"names": ["blind"], "kind": "lock"},
        "blind.c": {"names": ["blind"], "kind": "light"},
    },
    "room": {"kitchen": {"names": ["kitchen"], "floor": "down"}, "loft": {"names": ["attic"], "floor": "up"}},
}
KINDS = INTENTS | {"off": replace(INTENTS["off"], kinds={"device": ["light"]})}


def done(text, near=None, values=HOUSE, intents=KINDS):
    found = keyword_model(intents, values).predict({"text": text, "context": {"near": near}})
    return "; ".join(map(described, found["commands"])) or found["why"]["check"]


@pytest.mark.parametrize(
    ("text", "near", "wanted"),
    [
        ("turn on the lamp", None, "tie"),
        ("turn on the attic lamp", None, "on room=loft device=lamp.a"),
        ("turn on the lamp in the kitchen", {"room": "loft"}, "on device=lamp.k room=kitchen"),
        ("turn on the lamp", {"room": "Attic"}, "on device=lamp.a"),
        ("turn on the lamp", {"floor": "down", "mood": "glad"}, "on device=lamp.k"),
        ("turn on the lamp", {"room": "cellar"}, "tie"),
        ("turn on the other lamp", {"room": "loft"}, "tie"),
        ("turn on the lamp down there", {"room": "loft"}, "tie"),
        ("turn on the fan in the kitchen and turn off the lamp", {"room": "loft"}, "tie"),
        ("turn on the fan", {"room": "loft"}, "on device=fan.k"),
        ("turn on the fan in the attic", None, "ruled_out"),
        ("turn off the fan", None, "ruled_out"),
        ("turn off the blind", None, "off device=blind.c"),
        ("turn on the blind", None, "tie"),
        ("dim the lights", {"room": "attic"}, "dim room=loft domain=light"),
        ("dim the kitchen", {"room": "attic"}, "dim room=kitchen domain=light"),
    ],
)
def test_the_room_the_kind_and_the_speaker_choose_in_that_order(text, near, wanted):
    assert done(text, near) == wanted


def test_a_room_narrows_a_device_also_where_the_intents_rows_have_none():
    intents = {"on": replace(INTENTS["on"], slots={"device": 1})}
    assert done("turn on the lamp in the attic", intents=intents) == "on device=lamp.a room=loft"


def test_a_slot_without_words_is_empty_and_reads_back_as_a_row(tmp_path):
    found = keyword_model().predict({"text": "dim it", "context": {"near": {"room": "attic"}}})
    slots = found["commands"][0]["slots"]
    assert {(slot["value"], slot["end"] - slot["start"]) for slot in slots} == {("", 0)} and found["slots"] == []
    assert next(iter(Source(write_jsonl(tmp_path / "a.jsonl", [{"text": "dim it", "slots": slots}]))))["slots"] == slots


def test_a_tie_names_what_tells_the_entries_apart():
    why = keyword_model(values=HOUSE).predict("turn on the lamp")["why"]
    assert why["message"] == '"lamp" could be lamp (loft) or lamp (Kitchen).'


def test_an_attribute_matches_however_its_accents_are_stored():
    values = {"device": {"a": {"names": ["lamp"], "room": "Cafe\u0301"}, "b": ["lamp"]}}
    assert done("turn on the lamp", {"room": "café"}, values) == "on device=a"


def test_thousands_may_share_a_name():
    lamps = {f"lamp.{at}": {"names": ["lamp", f"unit {at}"], "room": f"r{at}"} for at in range(3000)}
    assert done("turn on the lamp", {"room": "r2999"}, {"device": lamps}) == "on device=lamp.2999"
    assert done("turn on the lamp", None, {"device": lamps}) == "tie"


def test_an_intent_takes_the_kinds_that_its_rows_name_beyond_doubt():
    rows = [{"text": name, "slots": [{"name": "device", "start": 0, "end": len(name)}]} for name in ("lamp", "blind")]
    assert with_kinds(INTENTS["on"], rows, Resolver.over(Catalogue.parse(HOUSE), ENGLISH)).kinds == {
        "device": ["light"]
    }


def test_kinds_count_also_if_they_are_given_only_after_training():
    rows = [{"text": "lamp", "slots": [{"name": "device", "start": 0, "end": 4}]}]
    plain = Resolver.over(Catalogue.parse({"device": {"lamp.k": ["lamp"], "fan.k": ["fan"]}}), ENGLISH)
    intents = {"on": with_kinds(INTENTS["on"], rows, plain)}
    assert [done(f"turn on the {name}", intents=intents) for name in ("fan", "blind")] == [
        "ruled_out",
        "on device=blind.c",
    ]


def test_a_room_that_an_open_list_lacks_still_narrows():
    assert done("turn on the lamp in the attic", {"room": "kitchen"}, HOUSE | {"room": ["kitchen", "*"]}) == "ruled_out"


def test_a_room_is_excluded_by_any_of_its_names():
    intents = {"dim": replace(INTENTS["dim"], sense=replace(INTENTS["dim"].sense, excludes={"room": ["loft"]}))}
    assert done("dim the lights", {"room": "Attic"}, intents=intents) == "speaker"


def test_yaml_gives_resolved_its_type_and_leaves_all_names_as_they_are(tmp_path):
    entries = (
        "{resolved: [010, yes], a: {names: [no], resolved: 12:30, room: ~}, b: {names: [c], resolved: 2.5, room: 007}}"
    )
    (tmp_path / "v.yaml").write_text(f"it: {entries}")
    assert read_values(tmp_path / "v.yaml").written()["it"] == {
        "resolved": ["010", "yes"],
        "a": {"names": ["no"], "resolved": "12:30"},
        "b": {"names": ["c"], "room": "007", "resolved": 2.5},
    }


def test_a_context_of_the_users_own_passes_through():
    for context in ("a note", {"near": "the station"}, {"label": 7, "asked": True}, [1]):
        assert keyword_model().predict({"text": "turn on the lamp", "context": context})["context"] == context


def test_evaluate_gives_each_row_its_context(tmp_path):
    rows = [
        {
            "text": "turn on the lamp",
            "context": {"near": {"room": room}},
            "commands": [{"label": "on", "slots": [{"name": "device", "resolved": key}]}],
        }
        for room, key in (("loft", "lamp.a"), ("kitchen", "lamp.k"))
    ]
    assert evaluate(keyword_model(values=HOUSE), rows, noise=[])["conditions"]["as_given"]["right_actions"] == 1


def test_the_command_line_takes_a_context_and_a_table_keeps_one(cli, joint, tmp_path):
    (tmp_path / "person.csv").write_text("name,id,area\nMom,mine,home\nMom,yours,away\n")
    flags = ("--values", tmp_path / "person.csv", "--context", '{"near": {"area": "away"}}')
    assert "[yours]" in cli("predict", joint, "Call mom.", *flags).out
    rows = write_jsonl(tmp_path / "a.jsonl", [{"text": "Call mom.", "context": {"near": {"area": "home"}}}])
    cli("convert", rows, "-o", tmp_path / "a.csv")
    assert "[mine]" in cli("predict", joint, "--input", tmp_path / "a.csv", *flags).out
    for bad in ("kitchen", '{"near": "kitchen"}'):
        assert "Write it as" in cli("predict", joint, "Call mom.", "--context", bad, status=2).err


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Mach das Küchenlicht an", "Mach das Küche licht an"),
        ("Schlafzimmer-Radio aus", "Schlafzimmer Radio aus"),
        ("Die Küchenuhr aus", "Die Küchenuhr aus"),
        ("Das Küchenradio aus", "Das Küche radio aus"),
        ("Die Schlafzimmersteckdose aus", "Die Schlafzimmer steckdose aus"),
    ],
)
def test_german_joins_a_room_and_a_thing(text, wanted):
    devices = {name: {"names": [name], "raum": "Küche"} for name in ("Radio", "Küchenuhr", "Steckdose")}
    resolver = Resolver.over(
        Catalogue.parse({"geraet": devices, "raum": ["Küche", "Schlafzimmer"]}), get_language("de")
    )
    assert with_compounds_apart(Part.whole(text), resolver).text == wanted


def slots_of(values, words, name="it"):
    """Where the tagger is sure that all of `words` is one slot."""
    names, resolver = ["it", "room"], Resolver.over(Catalogue.parse(values), ENGLISH)
    marked = tagged(f"take {words}", [FreeSlot(name, 5, 5 + len(words), words, 0.98)], names)
    found = Retagger(names, (), resolver, date(2025, 3, 31))(marked, None).slots
    return [slot.words if isinstance(slot, FreeSlot) else value_of(slot) for slot in found]


@pytest.mark.parametrize(
    ("values", "words", "wanted"),
    [
        ("number 0..100", "a hundred", [100]),
        ("number 0..100", "a hundred and fifty", [None]),
        ("number 0.00001..1", "one", [1]),
        ({"*": "number sign"}, "number sign", ["*"]),
        ("number 1..", "0", [None]),
        ("number -5..5 x -2", "minus three", [6]),
        ("time 08:00..18:00", "half two", ["14:30"]),
        ("time 8:00..18:00", "half nine", ["09:30"]),
        ("time 08:00..18:00", "2 am", [None]),
        ("duration ..3600", "two hours", [None]),
        ("date 2025-04-01..2025-04-30", "tomorrow", ["2025-04-01"]),
        ({"top": {"names": ["maximum"], "resolved": 100}, "*": "number 0..100"}, "maximum", [100]),
        ({"top": {"names": ["maximum"], "resolved": 100}, "*": "number 0..100"}, "forty", [40]),
        ({"serbian": ["Serbian"], "*": []}, "Korean", ["Korean"]),
        ({"serbian": ["Serbian"], "*": []}, "SERBIAN", ["serbian"]),
        ({"thai": ["Thai"], "*": []}, "northern Thai", ["northern Thai"]),
        ({"m": ["milk"], "e": ["eggs"], "*": []}, "milk and eggs", ["m", "e"]),
        ({"l": ["love"], "*": []}, "Love and Marriage", ["Love and Marriage"]),
        ({"star": ["pound"], "*": ["asterisk"]}, "asterisk", ["*"]),
    ],
)
def test_bounds_and_open_lists(values, words, wanted):
    assert slots_of({"it": values}, words) == wanted
    catalogue = Catalogue.parse({"it": values})
    assert Catalogue.parse(json.loads(values_as_text(catalogue, as_json=True))) == catalogue


def test_a_word_beside_a_type_is_no_second_value_and_no_start_of_a_number():
    resolver = Resolver.over(
        Catalogue.parse({"it": {"up": ["increase"], "30": ["half"], "*": "number 1..99"}}), ENGLISH
    )
    for text, words, wanted in (("increase it by 20", "20", 20), ("add half an hour", "half", "30")):
        marked = tagged(text, [FreeSlot("it", at := text.index(words), at + len(words), words, 0.98)], ["it"])
        assert list(map(value_of, Retagger(["it"], (), resolver, date.today())(marked, None).slots)) == [wanted]


def test_free_text_keeps_a_name_that_is_in_it():
    assert slots_of({"room": ["kitchen"]}, "dancing in the kitchen") == ["dancing in the kitchen"]


def test_each_item_of_an_open_list_gets_a_command():
    values = {"device": ["*"]}
    assert done("turn on the gizmo and the fan", values=values) == 'on device="gizmo"; on device="fan"'


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ("number 9..1", "lowest first"),
        ("number ten..20", "number 0..100"),
        ("time 08:00..25:00", "time 08:00..18:00"),
        ("time 08:00..18:00 x 2", "time 08:00..18:00"),
        ("digits 1..4", "takes no bounds"),
        ({"a": {"kind": "light"}}, 'entry "a": it has no "names"'),
        ({"a": {"names": ["b"], "room": ["c", "d"]}}, '"room" must be one'),
    ],
)
def test_bad_values_name_the_fault(values, words):
    with pytest.raises(UserError, match=f'(?s)slot "it".*{words}'):
        Catalogue.parse({"it": values})


def test_a_table_gives_what_a_values_file_does(tmp_path):
    lines = [
        ["Name", "ID", "Aliases", "Room"],
        ["lamp", "007", "light; bulb", "loft"],
        ["fan", "", "", ""],
        ["lantern", "007", "", "loft"],
    ]
    wanted = Catalogue.parse(
        {"device": {"007": {"names": ["lamp", "light", "bulb", "lantern"], "room": "loft"}, "fan": ["fan"]}}
    )
    (tmp_path / "device.csv").write_text("My things\n" + "\n".join("\t".join(line) for line in lines), "utf-16")
    book = openpyxl.Workbook()
    for line in lines:
        book.active.append(line)
    book.save(tmp_path / "things.xlsx")
    (tmp_path / "values.yaml").write_text("device: things.xlsx")
    assert read_values(tmp_path / "device.csv") == read_values(tmp_path / "values.yaml") == wanted
    with pytest.raises(UserError, match="no type"):  # as from a request to the server
        read_values({"device": str(tmp_path / "things.xlsx")})


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("id,room\na,b\n", 'line 1: there is no column "name"'),
        ("name,id\n,a\n", "line 2: a name"),
        ("name,id,room\na,1,b\nc,1,d\n", "line 3: .* another room"),
    ],
)
def test_a_bad_table_names_the_line(tmp_path, table, words):
    (tmp_path / "a.csv").write_text(table)
    with pytest.raises(UserError, match=words):
        read_values(tmp_path / "a.csv")


def test_check_names_entries_that_nothing_tells_apart_and_slots_without_values(cli, tmp_path):
    twin = {"lamp.twin": {"names": ["lamp"], "kind": "light", "room": "loft", "colour": "red"}}
    (tmp_path / "v.json").write_text(json.dumps(HOUSE | {"device": HOUSE["device"] | twin}))
    rows = write_jsonl(tmp_path / "a.jsonl", [{"text": "play it", "label": "play", "slots": [[5, 7, "title"]]}])
    found = json.loads(cli("check", rows, "--values", tmp_path / "v.json", "--json", "--language", "en").out)
    examples = {each["kind"]: each["examples"] for each in found["findings"]}
    assert examples["same_values"] == ["device: lamp.a / lamp.twin"] and examples["no_values"] == ["play: title"]
    assert "alike_values" not in examples
