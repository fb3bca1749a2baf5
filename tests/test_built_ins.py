"""Other tools' built-in entities become our types."""

import json

import pytest
from test_projects import DIALOGFLOW, zipped

from embrace_bert import Source, UserError, read_value
from embrace_core.rows import spans_of


def imported(path):
    """The values, and for each slot its words in the rows."""
    source, said = Source(path), {}
    rows = list(source)
    for row in rows:
        for slot in spans_of(row):
            said.setdefault(slot["name"], []).append(row["text"][slot["start"] : slot["end"]])
    return source.values(rows).written(), said


def written(path, tree):
    path.write_text(json.dumps(tree))
    return path


@pytest.mark.parametrize(
    ("entity", "examples", "wanted"),
    [
        ("date-time", ["tomorrow at 5 pm", "in an hour"], "datetime"),
        ("date-time", ["tomorrow", "on Friday"], "date"),
        ("date-time", ["tomorrow at 5 pm", "next week"], "period"),
        ("time-period", ["from 3 to 5 pm"], "period"),
        ("unit-currency", ["5 euros"], "money"),
        ("flight-number", ["LH4235"], "code"),
    ],
)
def test_dialogflow(entity, examples, wanted, tmp_path):
    phrases = [
        {"data": [{"text": "do "}, {"text": each, "alias": "it", "meta": f"@sys.{entity}"}]} for each in examples
    ]
    agent = zipped(tmp_path / "a.zip", DIALOGFLOW | {"intents/order_usersays_en.json": phrases})
    assert imported(agent) == ({"it": wanted}, {"it": examples})


def test_snips(tmp_path):
    said = {"datetime": "at 9 tonight", "amountOfMoney": "$5", "datePeriod": "next week"}
    data = [{"text": f" {words}", "entity": f"snips/{name}", "slot_name": name} for name, words in said.items()]
    path = written(tmp_path / "a.json", {"language": "en", "intents": {"a": {"utterances": [{"data": data}]}}})
    assert imported(path)[0] == {"datetime": "datetime", "amountOfMoney": "money", "datePeriod": "period"}


def test_lex_fills_its_built_ins_with_values_of_their_kind(tmp_path):
    kinds = {"a": "Currency", "b": "AlphaNumeric", "c": "DATE", "town": "US_CITY", "mail": "EmailAddress"}
    slots = [{"name": name, "slotType": f"AMAZON.{kind}"} for name, kind in kinds.items()]
    intent = {"name": "pay", "sampleUtterances": ["pay {a} for {b} on {c} in {town}, and tell {mail}"], "slots": slots}
    path = written(tmp_path / "a.json", {"resource": {"locale": "en-GB", "intents": [intent]}})
    values, said = imported(path)
    assert values == {"a": "money", "b": "code", "c": "date"} and imported(path)[1] == said
    assert all(read_value(words, kind, "en-GB") for name, kind in values.items() for words in said[name])
    assert all("@" in each for each in said["mail"]) and all(each[0].isupper() for each in said["town"])


def test_the_prebuilts_of_luis_are_found_in_its_examples(tmp_path):
    texts = ["a table for two tomorrow at 7 pm", "pay $20 on Friday at noon", "hello"]
    tree = {
        "luis_schema_version": "7.0.0",
        "culture": "en-us",
        "prebuiltEntities": [{"name": name, "roles": []} for name in ("datetimeV2", "money", "number", "email")],
        "utterances": [{"text": text, "intent": "a", "entities": []} for text in texts],
    }
    assert imported(written(tmp_path / "a.json", tree)) == (
        {"datetimeV2": "datetime", "number": "number", "money": "money"},
        {"datetimeV2": ["tomorrow at 7 pm", "Friday at noon"], "number": ["two"], "money": ["$20"]},
    )


def rasa_project(folder, examples, config=None):
    (folder / "data").mkdir()
    lines = "".join(f"    - {each}\n" for each in examples)
    (folder / "data" / "nlu.yml").write_text(f"nlu:\n- intent: book\n  examples: |\n{lines}")
    if config:
        (folder / "config.yml").write_text(config)
    return folder


def test_ducklings_dimensions_are_found_in_rasas_examples(tmp_path):
    config = "language: en\npipeline:\n- name: DucklingEntityExtractor\n  locale: en_GB\n  dimensions: [time, number]\n"
    examples = ["book for 4 on 03/05/2027 at 8 pm", "[room 2](room) in half an hour", "the usual"]
    project = rasa_project(tmp_path, examples, config)
    assert Source(project).language() == "en_GB"
    assert imported(project) == (
        {"time": "datetime", "number": "number"},
        {"number": ["4"], "time": ["03/05/2027 at 8 pm", "in half an hour"], "room": ["room 2"]},
    )


def test_words_that_only_look_like_values_are_not_marked(tmp_path):
    examples = [
        "may I sit in the sun",
        "which one",
        "good morning",
        "two at 8",
        "from 3pm to 5pm",
        "20 dollars 3 times",
    ]
    _, said = imported(rasa_project(tmp_path, examples, "language: en\npipeline:\n- name: DucklingEntityExtractor\n"))
    assert said == {"number": ["two", "3 times"], "time": ["8", "3pm to 5pm"], "amount-of-money": ["20 dollars"]}


def test_without_duckling_a_name_counts_only_where_all_its_examples_agree(tmp_path):
    project = rasa_project(tmp_path, ["pay [5 euros](amount-of-money) for 2", "at [teatime](time)", "at [5 pm](time)"])
    values, said = imported(project)
    assert values == {"amount-of-money": "money"} and "number" not in said


def test_a_broken_configuration_is_named(tmp_path):
    with pytest.raises(UserError, match=r"config\.yml"):
        imported(rasa_project(tmp_path, ["hello"], "- just\n- a list\n"))
