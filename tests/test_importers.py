"""Rhasspy, Rhino, Alexa and doccano, and the parts of LUIS and Lex that are not plain lists."""

import json
import zipfile

import pytest

from dataset_scripts.projects import templates
from embrace_bert import Source, UserError

SENTENCES = """
# a comment
[Water]
bed = (north | (raised | tall):raised){bed}
    bed
\\[please] (soak | sprinkle):water [the] <bed> [for (5..20,5){minutes!int} minutes]
give the $plants{plant} a drink

[Vent]
(open | shut:closed){state!upper} the vent by the <Water.bed>
air the place (:){state:OPEN}
"""
RHINO = """
context:
  expressions:
    setPump:
      - "(@polite) [turn, switch] the pump $state:power"
      - set the pump to $pv.Percent:level
  slots:
    state: [on, "off"]
  macros:
    polite: [please, could you]
"""


def said(source):
    return {
        (
            row.get("label"),
            row["text"],
            *(
                (slot["name"], slot.get("resolved", row["text"][slot["start"] : slot["end"]]))
                for slot in row.get("slots", ())
            ),
        )
        for row in source
    }


def values_of(source):
    return source.values(list(source)).written()


@pytest.fixture
def profile(tmp_path):
    (tmp_path / "slots").mkdir()
    (tmp_path / "slots" / "plants").write_text("(aubergines | eggplants):aubergine\n[cherry:] tomatoes\n")
    (tmp_path / "intents").mkdir()
    (tmp_path / "intents" / "more.ini").write_text("[Time]\nwhat time is it\n")
    (tmp_path / "sentences.ini").write_text(SENTENCES)
    return tmp_path


def test_rhasspys_sentences_are_templates(profile):
    rows = said(Source(profile / "sentences.ini"))
    assert (
        rows
        == said(Source(profile))
        >= {
            ("Water", "give the eggplants a drink", ("plant", "aubergine")),
            ("Water", "give the cherry tomatoes a drink", ("plant", "tomatoes")),
            ("Vent", "shut the vent by the tall bed", ("state", "CLOSED"), ("bed", "raised")),
            ("Vent", "air the place", ("state", "OPEN")),
            ("Time", "what time is it"),
        }
    )
    watering = [row for row in rows if row[0] == "Water" and "bed" in row[1]]
    assert {row[1].split()[0] for row in watering} == {"please", "soak", "sprinkle"}
    assert {value for row in watering for name, value in row[2:] if name == "minutes"} == {5, 10, 15, 20}
    assert values_of(Source(profile))["minutes"] == "number 5..20"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[A]\nturn (on", "line 2: its brackets do not match"),
        ("[A]\nturn on)", "line 2: its brackets do not match"),
        ("hello\n[A]", "line 1: this stands before any intent"),
        ("[A]\n\nturn <it> on", "line 3: there is no rule <it>"),
        ("[A]\nx = a <x>\n<x>{tag}", "line 3: its rules refer to each other"),
        ("[A]\nx = a <x>\n<x>", "refer to each other"),
        ("[A]\nplay $songs{song}", '"songs" open'),
        ("[A]\nplay $../sentences.ini", "there is no file slots/"),
        ("[A]\n" + "(" * 99 + "a" + ")" * 99, "nested"),
        ("[A]\n", "has no sentences"),
    ],
    ids=range(10),
)
def test_a_fault_in_rhasspys_sentences_is_named(text, words, profile):
    (profile / "intents" / "more.ini").unlink()
    (profile / "sentences.ini").write_text(text)
    with pytest.raises(UserError, match=words):
        list(Source(profile / "sentences.ini"))


def test_a_rhino_context(tmp_path):
    (path := tmp_path / "pump.yml").write_text(RHINO)
    rows = said(Source(path))
    assert {row[1].rpartition(" the pump")[0] for row in rows if "set" not in row[1]} == {
        f"{polite}{verb}" for polite in ("", "please ", "could you ") for verb in ("turn", "switch")
    }
    assert all(row[1] == f"set the pump to {row[2][1]}%" for row in rows if row[2][0] == "level")
    assert values_of(Source(path)) == {"power": {"on": ["on"], "off": ["off"]}, "level": "number 0..100"}
    path.write_text(RHINO.replace("\n", "\r"))
    assert said(Source(path)) == rows
    path.write_text(RHINO.replace("$state:", "$states:"))
    with pytest.raises(UserError, match=r'"setPump", expression 1: .*states'):
        list(Source(path))


def test_an_alexa_interaction_model(tmp_path, caplog):
    slots = [
        {"name": "glaze", "type": "GLAZE"},
        {"name": "day", "type": "AMAZON.DATE"},
        {"name": "note", "type": "AMAZON.LITERAL"},
    ]
    intents = [
        {"name": "AMAZON.StopIntent", "samples": []},
        {"name": "AMAZON.FallbackIntent", "samples": ["sing to me"]},
        {"name": "Order", "slots": slots, "samples": ["order {glaze}", "deliver on {day}", "mark it {wet|note}"]},
    ]
    slots.append({"name": "room", "type": "AMAZON.Room"})
    intents[-1]["samples"].append("bring it to the {room}")
    types = [
        {"name": "AMAZON.Room", "values": [{"name": {"value": "snug"}}]},
        {"name": "GLAZE", "values": [{"id": "G1", "name": {"value": "celadon", "synonyms": ["jade"]}}]},
    ]
    model = {"interactionModel": {"languageModel": {"intents": intents, "types": types}}}
    (path := tmp_path / "en-GB.json").write_text(json.dumps(model, indent=1))
    source = Source(path)
    assert said(source) >= {("Order", "order jade", ("glaze", "G1")), ("Order", "mark it wet", ("note", "wet"))}
    assert (source.language(), source.out_of_scope_label()) == ("en-GB", "AMAZON.FallbackIntent")
    assert values_of(source)["room"] == {"snug": ["snug"], "*": []}
    assert values_of(source)["day"] == "date" and '"AMAZON.StopIntent" have no samples' in caplog.text


def test_lex_slots_with_a_pattern_or_a_confirmation_have_values(tmp_path, caplog):
    kinds = {"locker": "[A-F][0-9]{1,3}", "pin": r"\d{4}"}
    slots = [
        {"name": name, "slotType": kind}
        for name, kind in (*zip(kinds, kinds, strict=True), ("ok", "AMAZON.Confirmation"))
    ]
    bot = {
        "locale": "en-US",
        "intents": [{"name": "Open", "sampleUtterances": ["{ok} open {locker} with {pin}"], "slots": slots}],
        "slotTypes": [
            {"name": name, "slotTypeConfigurations": [{"regexConfiguration": {"pattern": each}}]}
            for name, each in kinds.items()
        ],
    }
    (path := tmp_path / "bot.json").write_text(json.dumps({"resource": bot}))
    values = values_of(Source(path))
    assert (values["locker"], values["pin"], list(values["ok"])) == ("code", "digits", ["Yes", "No"])
    assert caplog.text.count("is not enforced") == 2


def test_a_luis_composite_gives_way_to_its_parts(tmp_path, caplog):
    def marked(text, *spans):
        return {
            "text": text,
            "intent": "Book",
            "entities": [{"entity": name, "startPos": start, "endPos": end} for name, start, end in spans],
        }

    application = {
        "luis_schema_version": "6.0.0",
        "entities": [{"name": "Fare"}, {"name": "Trip", "children": [{"name": "Nights", "instanceOf": "number"}]}],
        "composites": [{"name": "Party", "children": ["number", "Fare"]}],
        "prebuiltEntities": [{"name": "number"}],
        "regex_entities": [{"name": "Booking", "regexPattern": r"fy-\d{4}"}],
        "utterances": [
            marked("a senior", ("Fare", 2, 7), ("Party", 2, 7)),
            marked("for 3 of us", ("Party", 4, 10)),
            marked("stay 4 nights", ("Trip", 5, 5), ("Nights", 5, 5)),
        ],
    }
    (path := tmp_path / "app.json").write_text(json.dumps(application))
    assert said(Source(path)) == {
        ("Book", "a senior", ("Fare", "senior")),
        ("Book", "for 3 of us", ("number", "3")),
        ("Book", "stay 4 nights", ("Nights", "4")),
    }
    assert values_of(Source(path))["Nights"] == "number" and '"Booking" are not run' in caplog.text


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, rows in files.items():
            archive.writestr(name, rows if isinstance(rows, str) else "\n".join(map(json.dumps, rows)))
    return path


def test_doccanos_zip_with_a_file_for_each_member_and_spans_that_overlap(tmp_path, caplog):
    texts = [
        {"id": number, "text": text, "cats": [], "entities": [], "Comments": []}
        for number, text in enumerate(("at Leith library", "renew it"))
    ]
    annotated = {"cats": ["hold", "hold"], "entities": [[3, 8, "street"], [3, 16, "branch"], [3, 16, "branch"]]}
    files = {
        "a.jsonl": [texts[0] | annotated, texts[1]],
        "b.jsonl": [texts[0], texts[1] | {"cats": ["renew"]}],
        "c.jsonl": [],
    }
    rows = list(Source(zipped(tmp_path / "export.zip", files)))
    assert len(rows) == 2 and said(rows) == {
        ("hold", "at Leith library", ("branch", "Leith library")),
        ("renew", "renew it"),
    }
    assert '"street" overlaps' in caplog.text and '"branch" overlaps' not in caplog.text


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("all.txt", '__label__renew renew it \n"__label__fines __label__fines well, my ""fines"" __comment__odd"\n'),
        ("all.csv", 'id,text,label,Comments\n1,renew it,renew,\n2,"well, my ""fines""",fines#fines,odd\n'),
    ],
)
def test_doccanos_other_forms(name, content, tmp_path):
    (tmp_path / name).write_text(content)
    for path in (tmp_path / name, zipped(tmp_path / "export.zip", {name: content})):
        assert said(Source(path)) == {("renew", "renew it"), ("fines", 'well, my "fines"')}


def test_a_zip_loses_no_row_and_no_label(tmp_path):
    files = {"a.csv": "id,text,label,Comments\n1,one,C#,\n", "b.csv": "id,text,label\n1,two,b\n"}
    assert said(Source(zipped(tmp_path / "a.zip", files))) == {("C#", "one"), ("b", "two")}
    files = {"admin.txt": " play it \n", "bob.txt": "__label__play play it \n"}
    assert said(Source(zipped(tmp_path / "b.zip", files))) == {("play", "play it")}
    with pytest.raises(UserError, match=r"c.zip, all.txt, line 1: the row has 2 intents"):
        list(Source(zipped(tmp_path / "c.zip", {"all.txt": "__label__a __label__b both"})))


def test_a_fasttext_file_whose_first_label_comes_late(tmp_path):
    (tmp_path / "a.txt").write_text(" hmm \n" * 40 + "__label__play play it \n")
    assert said(Source(tmp_path / "a.txt")) == {(None, "hmm"), ("play", "play it")}


def test_rhasspys_built_in_lists_and_whole_numbers(profile):
    text = "[A]\nsee (today|$rhasspy/days){day} (up:+10|five:05){n!int}\nnot on $rhasspy/days"
    (profile / "intents" / "more.ini").write_text(text)
    (profile / "sentences.ini").write_text("")
    rows = said(Source(profile))
    assert {row[2][1] for row in rows if row[2:]} >= {"today", "Monday"}
    assert {row[3][1] for row in rows if row[2:]} == {10, 5} and any(row[1].endswith("day") for row in rows)


def test_a_rasa_entity_keeps_its_group():
    (row,) = Source(['a [big]{"entity": "size", "group": "1"} one'], markup=True)
    assert row["slots"][0]["group"] == "1"


def test_a_large_label_studio_export_is_not_searched_from_every_task(tmp_path):
    """With a search from each "data", this would not end for minutes."""
    tasks = [{"data": {"text": f"task {number}"}, "annotations": []} for number in range(20_000)]
    (path := tmp_path / "tasks.json").write_text(json.dumps(tasks))
    assert not templates.has_templates(path, None) and len(list(Source(path))) == 20_000
