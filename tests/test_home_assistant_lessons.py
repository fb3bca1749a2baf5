"""What a Home Assistant agent is trained on."""

import re

import pytest

from embrace_bert.home_assistant.actions import ACTIONS, TYPES
from embrace_bert.home_assistant.lessons.data import agent_data
from embrace_bert.home_assistant.words import words_of
from embrace_core.catalogue import Catalogue
from embrace_core.rows import spans_of


@pytest.fixture(scope="module")
def english():
    return agent_data("en", None, Catalogue(), 0)


@pytest.mark.parametrize("code", ["en", "de"])
def test_every_action_is_taught_and_each_language_has_all_words(code, english):
    data, words = agent_data(code, None, Catalogue(), 0) if code != "en" else english, words_of(code)
    assert {row["label"] for row in data.rows} >= ACTIONS.keys()
    assert words["types"].keys() == words_of("en")["types"].keys() <= TYPES.keys()
    assert words["refusals"].keys() == words_of("en")["refusals"].keys()
    assert not {slot["name"] for row in data.rows for slot in row["slots"]} & {
        "domain",
        "minutes",
        "origin",
        "brightness",
    }


def test_the_plain_words_narrow_nothing(english):
    assert {"off", "the", "in"} <= set(english.kept.plain_words)
    assert {"outside", "other", "this", "kitchen"}.isdisjoint(english.kept.plain_words)


def test_one_wording_has_one_label_whatever_the_thing(english):
    def labels(pattern):
        return {row["label"] for row in english.rows if re.fullmatch(pattern, without_slots(row))}

    def without_slots(row):
        text = row["text"]
        for slot in reversed(spans_of(row)):
            text = f"{text[: slot['start']]}<{slot['name']}>{text[slot['end'] :]}"
        return re.sub(r"\b(the|my|our) ", "", text)

    assert labels("start <name>") == {"start"} and labels("set <name> to <level>( ?%| percent)") == {"set_level"}
    assert labels("turn off <area> <type>") == {"HassTurnOff"} and labels("unlock <name>") == {"unlock"}


def test_a_custom_sentence_keeps_its_own_slots_lists_and_response(tmp_path):
    (tmp_path / "en").mkdir()
    (tmp_path / "en" / "cat.yaml").write_text(
        "language: en\nintents:\n  Feed:\n    data:\n      - sentences: ['feed <the> {type}']\n"
        "lists:\n  type:\n    values: [cat, dog]\nresponses:\n  intents:\n    Feed:\n      default: Fed\n"
    )
    data = agent_data("en", tmp_path, Catalogue(), 0)
    said = {
        (slot["list"], slot["resolved"]) for row in data.rows if row["label"] == "custom:Feed" for slot in spans_of(row)
    }
    assert (
        {name for key, _ in said for name in data.values.lists[key].names}
        == {value for _, value in said}
        == {"cat", "dog"}
    )
    assert [each.template for each in data.kept.responses if each.intent == "Feed"] == ["Fed"]
