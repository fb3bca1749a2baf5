"""Templates, and the exports of other tools."""

import json
import zipfile
from collections import Counter

import pytest
import yaml
from conftest import write_jsonl

from dataset_scripts.projects import archives
from embrace_bert import Source, UserError
from embrace_bert.training.splitting import hold_out
from embrace_core.rows import spans_of

TEMPLATES = """
language: en
intents:
  switch:
    data:
      - sentences: ["<turn> {state} [the] {name}", "(please;<turn> {name} {state})", "{name} {state}"]
  dim:
    data:
      - sentences: ["dim {name} to {level:brightness}"]
        slots: {domain: light}
lists:
  state: {values: [{in: "(on|up)", out: "on"}, {in: "off", out: "off"}]}
  level: {range: {from: 1, to: 100}}
expansion_rules: {turn: "(turn|switch)"}
"""
ORDER = {"text": "a big latte", "label": "order", "slots": [{"name": "size", "start": 2, "end": 5}]}
SIZES = {"size": {"large": ["large", "big"]}}
PIECES = [{"text": "a "}, {"text": "big", "alias": "size", "meta": "@cup"}, {"text": " latte"}]
DIALOGFLOW = {
    "agent.json": {"language": "en"},
    "intents/order.json": {"name": "order"},
    "intents/order_usersays_en.json": [{"data": PIECES}],
    "entities/cup.json": {"name": "cup"},
    "entities/cup_entries_en.json": [{"value": "large", "synonyms": ["large", "big"]}],
}
LEX_1 = {
    "intents": [
        {"name": "order", "sampleUtterances": ["a {size} latte"], "slots": [{"name": "size", "slotType": "cup"}]}
    ],
    "slotTypes": [{"name": "cup", "enumerationValues": [{"value": "large", "synonyms": ["big"]}]}],
}
LOCALE = "Bot/BotLocales/en_US"
LEX_2 = {
    f"{LOCALE}/BotLocale.json": {"identifier": "en_US"},
    f"{LOCALE}/Intents/order/Intent.json": {"name": "order", "sampleUtterances": [{"utterance": "a {size} latte"}]},
    f"{LOCALE}/Intents/order/Slots/size/Slot.json": {"name": "size", "slotTypeName": "cup"},
    f"{LOCALE}/SlotTypes/cup/SlotType.json": {
        "name": "cup",
        "slotTypeValues": [{"sampleValue": {"value": "large"}, "synonyms": [{"value": "big"}]}],
    },
}
LUIS = {
    "luis_schema_version": "7.0.0",
    "closedLists": [{"name": "size", "subLists": [{"canonicalForm": "large", "list": ["big"]}]}],
    "utterances": [{"text": "a big latte", "intent": "order", "entities": []}],
}
SNIPS = {
    "intents": {
        "order": {
            "utterances": [{"data": [PIECES[0], {"text": "big", "entity": "cup", "slot_name": "size"}, PIECES[2]]}]
        }
    },
    "entities": {"cup": {"data": [{"value": "large", "synonyms": ["big"]}]}},
}


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, json.dumps(content))
    return path


def plain(row):
    slots = [{key: slot[key] for key in ("name", "start", "end")} for slot in row["slots"]]
    return {"text": row["text"], "label": row["label"], "slots": slots}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.zip", DIALOGFLOW),
        ("a.zip", LEX_2),
        ("a.zip", {"bot.json": {"resource": LEX_1}}),
        ("a.json", LUIS),
        ("a.json", SNIPS),
    ],
    ids=["dialogflow", "lex 2", "lex 1", "luis", "snips"],
)
def test_an_export_gives_its_rows_and_its_lists(name, content, cli, tmp_path):
    zipped(tmp_path / name, content) if name == "a.zip" else (tmp_path / name).write_text(json.dumps(content))
    cli("convert", tmp_path / name, "-o", tmp_path / "rows.jsonl", "--values-output", tmp_path / "values.yaml")
    assert ORDER in map(plain, Source(tmp_path / "rows.jsonl"))
    is_open = content not in (DIALOGFLOW, LUIS)  # each tool's own default
    assert yaml.safe_load((tmp_path / "values.yaml").read_text()) == {
        "size": SIZES["size"] | ({"*": []} if is_open else {})
    }


def with_setting(files, name, **setting):
    return files | {name: files[name] | setting}


@pytest.mark.parametrize(
    ("files", "is_open"),
    [
        (with_setting(DIALOGFLOW, "entities/cup.json", automatedExpansion=True), True),
        (
            with_setting(
                LEX_2,
                f"{LOCALE}/SlotTypes/cup/SlotType.json",
                valueSelectionSetting={"resolutionStrategy": "TopResolution"},
            ),
            False,
        ),
        (
            {
                "a.json": {
                    "resource": LEX_1
                    | {"slotTypes": [LEX_1["slotTypes"][0] | {"valueSelectionStrategy": "TOP_RESOLUTION"}]}
                }
            },
            False,
        ),
        (
            {"a.json": SNIPS | {"entities": with_setting(SNIPS["entities"], "cup", automatically_extensible=False)}},
            False,
        ),
    ],
    ids=["dialogflow", "lex 2", "lex 1", "snips"],
)
def test_a_tool_says_whether_its_list_is_open(files, is_open, tmp_path):
    source = Source(zipped(tmp_path / "a.zip", files))
    assert source.values(source).is_open("size") == is_open


@pytest.mark.parametrize(
    "record",
    [
        {
            "data": {"text": "a big latte"},
            "annotations": [
                {"result": [{"value": {"start": 2, "end": 5, "labels": ["size"]}}, {"value": {"choices": ["order"]}}]}
            ],
        },
        {"text": "a big latte", "cats": ["order"], "entities": [[2, 5, "size"]]},
        {"utt": "a big latte", "annot_utt": "a [size : big] latte", "intent": "order"},
        {"sentence": "a big latte", "sentence_annotation": "a [size : big] latte", "intent": "order"},
    ],
    ids=["label studio", "doccano", "massive", "slurp"],
)
def test_annotation_tools_and_corpora(record, tmp_path):
    assert list(map(plain, Source(write_jsonl(tmp_path / "a.jsonl", [record])))) == [ORDER]


def test_a_slot_type_that_a_lex_bot_lacks_is_named(cli, tmp_path):
    bot = zipped(tmp_path / "a.zip", {"bot.json": {"resource": LEX_1 | {"slotTypes": []}}})
    assert 'lacks the slot types "cup"' in cli("convert", bot, "-o", tmp_path / "rows.jsonl").err


def test_markup_is_pointed_out_and_read_only_when_asked(cli, tmp_path):
    (tmp_path / "a.csv").write_text("text,label\na [big](size) latte,order\n")
    assert "--markup" in cli("check", tmp_path / "a.csv").out
    assert list(map(plain, Source(tmp_path / "a.csv", markup=True))) == [ORDER]


def sampled(cli, folder, templates=TEMPLATES):
    (folder / "t.yaml").write_text(templates)
    (folder / "v.yaml").write_text("name: [lamp, ceiling fan, tv]")
    said = cli("convert", folder / "t.yaml", "--values", folder / "v.yaml", "-o", folder / "rows.jsonl").err
    return list(Source(folder / "rows.jsonl")), said


def test_templates_use_every_sentence_and_value_and_repeat(cli, tmp_path):
    rows, _ = sampled(cli, tmp_path)
    assert rows == sampled(cli, tmp_path)[0]
    assert len({row["template"] for row in rows}) == 4
    counts = Counter(row["label"] for row in rows)
    assert max(counts.values()) < 3 * min(counts.values())
    values = {(slot["name"], row["text"][slot["start"] : slot["end"]]) for row in rows for slot in spans_of(row)}
    assert {words for name, words in values if name != "brightness"} == {"lamp", "ceiling fan", "tv", "on", "up", "off"}
    assert all(1 <= int(words) <= 100 for name, words in values if name == "brightness")
    kept, held = hold_out(rows, len(rows), 0)
    assert held and not {row["template"] for row in kept} & {row["template"] for row in held}


def test_a_template_for_billions_of_sentences_is_sampled(cli, tmp_path):
    huge = " ".join(["(a|b|c|d|e|f|g|h|i|j)"] * 12)
    rows, _ = sampled(cli, tmp_path, f'intents: {{spell: {{data: [{{sentences: ["{huge}"]}}]}}}}')
    assert 50 < len({row["text"] for row in rows}) < 1000


@pytest.mark.parametrize(
    ("sentence", "words"), [("<missing>", "no rule"), ("<loop>", "without end"), ("(a|b", "brackets")]
)
def test_a_faulty_template_is_named(sentence, words, tmp_path):
    rules = 'expansion_rules: {loop: "a <loop>"}'
    (tmp_path / "t.yaml").write_text(f'{rules}\nintents: {{go: {{data: [{{sentences: ["{sentence}"]}}]}}}}')
    with pytest.raises(UserError, match=f'(?s)intent "go".*{words}'):
        list(Source(tmp_path / "t.yaml"))


def test_a_zip_is_never_unpacked_and_has_a_limit(tmp_path, monkeypatch):
    (tmp_path / "in").mkdir()
    path = zipped(tmp_path / "in" / "a.zip", DIALOGFLOW | {"../outside.json": "0" * 5000})
    assert len(list(Source(path))) == 1 and [each.name for each in tmp_path.rglob("*")] == ["in", "a.zip"]
    monkeypatch.setattr(archives, "MOST_BYTES", 4000)
    with pytest.raises(UserError, match="unpacks to more than"):
        list(Source(zipped(tmp_path / "b.zip", DIALOGFLOW | {"big.json": "0" * 5000})))


def test_a_mistyped_config_does_not_read_clean_data():
    with pytest.raises(UserError, match='Did you mean "sphinx"'):
        list(Source("chatbot:sphnx:test"))
