"""The example's own choices, behind a model that goes by keywords."""

import runpy

import pytest
import yaml
from conftest import ROOT
from keywords import keyword_model

from embrace_bert.understanding.checks.negation import OTHER
from embrace_bert.understanding.knowledge import IntentFacts

BOOK = "book Karen Patel Thursday noon"
READ_BACK = "Shall I book Karen Patel in on 2099-01-01 at 12:00?"


@pytest.fixture
def call(monkeypatch):
    """Gives what the line says to each text."""
    slots = dict.fromkeys(("patient", "day", "time"), 1)
    intents = {
        name: IntentFacts(slots, deciding_words=[name], negations=[OTHER]) for name in ("book", "cancel", "disagree")
    }
    intents |= dict.fromkeys(("agree", "reception", "goodbye"), IntentFacts({}))
    monkeypatch.setattr("keywords.INTENTS", intents)
    monkeypatch.setattr("keywords.TAGGED", {"patient": "Karen( Patel)?", "day": "Thursday|Friday", "time": "noon"})
    values = yaml.safe_load((ROOT / "examples" / "phone_line_values.yaml").read_text())
    model = keyword_model(intents, values).adjusted(now="2098-12-30")
    monkeypatch.setattr("embrace_bert.load", lambda name: model, raising=False)

    def run(*texts):
        line, said = runpy.run_path(str(ROOT / "examples" / "phone_line.py"))["call"]("model"), []
        next(line)
        try:
            for text in texts:
                said.append(line.send(text))
        except StopIteration as end:
            said.append(end.value)
        return said

    return run


def test_it_books_after_a_tie_and_a_correction(call):
    said = call("book Karen", "P A T E L", "Thursday", "half two", "No, Friday.", "agree")
    assert said[0] == "Karen Lewis or Karen Patel?"
    assert said[-1] == "Done: book {'patient': 'Karen Patel', 'day': '2099-01-02', 'time': '14:30'}"


def test_a_yes_counts_only_straight_after_the_read_back(call):
    assert call(BOOK, "disagree", "agree") == [READ_BACK, "What should it be instead?", READ_BACK]


def test_a_value_that_is_refused_is_asked_for_again(call):
    assert call(BOOK, "disagree not Thursday", "Friday")[1:] == ["On which day?", READ_BACK.replace("-01 ", "-02 ")]


def test_a_day_that_is_past_is_refused(call):
    assert call("book Karen Patel", "1 May 2020")[-1] == "2020-05-01 is past. On which day?"


def test_another_request_keeps_none_of_the_values(call):
    assert call(BOOK, "cancel Friday")[-1] == "What is the patient's name?"


def test_the_labels_of_its_other_intents_are_not_read_out(call):
    assert call(BOOK, "maybe agree")[-1] == f"Sorry. {READ_BACK}"


def test_a_goodbye_changes_nothing(call):
    assert call(BOOK, "goodbye", "agree") == [READ_BACK, "Nothing was changed. Goodbye."]
