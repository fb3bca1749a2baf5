"""Typed values in a sentence, whatever piece of them the tagger marks."""

import json
import re
from datetime import datetime

import pytest
from keywords import VALUES, keyword_model, tagged

from embrace_bert.server.rasa import parse_result
from embrace_bert.understanding.candidates.resolver import Resolver
from embrace_bert.understanding.candidates.tagging import Retagger
from embrace_bert.understanding.prediction import described
from embrace_bert.understanding.slots import FreeSlot, value_of
from embrace_core.catalogue import Catalogue
from embrace_core.languages import get_language

WEDNESDAY = datetime(2026, 4, 8, 10, 15)
SLOTS = {
    **{name: name for name in ("time", "date", "past_date", "datetime", "period", "money", "duration", "code")},
    "end": "time",
    "last_day": "date",
    "people": "number",
    "daypart": ["morning", "afternoon"],
    "patient": ["April", "April Jones"],
}


def found(marked, code="en"):
    """From a tagger that is sure of the slots marked as [words](name), and knows no others."""
    text, slots = "", []
    for inside, name, outside in re.findall(r"\[(.*?)\]\((\w+)\)|([^[]+)", marked):
        slots += [FreeSlot(name, len(text), len(text) + len(inside), inside, 0.98)] if name else []
        text += inside or outside
    names = sorted({slot.name for slot in slots})
    retag = Retagger(names, (), Resolver.over(Catalogue.parse(SLOTS), get_language(code)), WEDNESDAY)
    return [(slot.words, value_of(slot)) for slot in retag(tagged(text, slots, names), None).slots]


@pytest.mark.parametrize(
    ("marked", "wanted"),
    [
        ("wake me at [9](time) tonight", [("9 tonight", "21:00")]),
        ("come tomorrow afternoon at [3](time), please", [("afternoon at 3", "15:00")]),
        ("at [7](time) on Friday evening", [("7", "19:00")]),
        ("wake me in [8 hours](time)", [("in 8 hours", "18:15")]),
        ("next week on [Thursday](date)", [("next week on Thursday", "2026-04-16")]),
        ("[Friday](date) the 13th", [("Friday the 13th", None)]),
        ("born on the [9th of November](past_date) 78", [("9th of November 78", "1978-11-09")]),
        ("remind me [at 5](datetime) pm on Friday to pay", [("at 5 pm on Friday", "2026-04-10T17:00")]),
        ("any day from [Monday](period) to Friday", [("Monday to Friday", {"from": "2026-04-13", "to": "2026-04-17"})]),
        ("send [twelve](money) euros fifty to Ann", [("twelve euros fifty", {"amount": 12.5, "currency": "EUR"})]),
        ("it is K R [four seven two nine](code)", [("K R four seven two nine", "KR4729")]),
        ("make it minus [five minutes](duration)", [("minus five minutes", None)]),
        ("[one million](people) and a half", [("one million and a half", 1_500_000)]),
    ],
)
def test_a_slot_grows_to_its_whole_expression(marked, wanted):
    assert found(marked) == wanted


@pytest.mark.parametrize(
    ("marked", "wanted"),
    [
        ("[half two](time) in the [afternoon](daypart)", [("half two in the afternoon", "14:30")]),
        ("[9](time) in the [morning](daypart)", [("9 in the morning", "09:00")]),
        ("on [the 31st](date) of [April](patient)", [("the 31st of April", None)]),
        ("on the [30th](date) of [April](patient)", [("30th of April", "2026-04-30")]),
        # These say more than the typed slot holds.
        ("[tomorrow](date) [afternoon](daypart)", [("tomorrow", "2026-04-09"), ("afternoon", "afternoon")]),
        ("on the [3rd](date) [April Jones](patient) comes", [("3rd", "2026-05-03"), ("April Jones", "April Jones")]),
    ],
)
def test_a_list_does_not_cut_into_it(marked, wanted):
    assert found(marked) == wanted


@pytest.mark.parametrize(
    ("marked", "wanted"),
    [
        ("at [9](time) [tonight](date)", [("9", "21:00"), ("tonight", "2026-04-08")]),
        ("[Friday evening](date) at [7](time)", [("Friday evening", "2026-04-10"), ("7", "19:00")]),
        ("[Friday](date) [7](time)", [("Friday", "2026-04-10"), ("7", "07:00")]),
        ("at [9](time) [tonight](free)", [("9", "21:00"), ("tonight", None)]),
    ],
)
def test_a_date_and_a_time_share_an_expression(marked, wanted):
    assert found(marked) == wanted


@pytest.mark.parametrize(
    ("marked", "wanted"),
    [
        ("at [7](time) [15](people) people", [("7", "07:00"), ("15", 15)]),
        ("at [7](time), 15 of us", [("7", "07:00")]),
        ("from [ten](time) to [five](end)", [("ten", "10:00"), ("five", "05:00")]),
        ("move it from ten to [five](time)", [("five", "05:00")]),
        ("[Friday](date) 2 people", [("Friday", "2026-04-10")]),
        ("[Monday](date) may I come", [("Monday", "2026-04-13")]),
        ("make it [Monday](date). Next week is full", [("Monday", "2026-04-13")]),
        ("cancel [KR47](code) for me", [("KR47", "KR47")]),
        ("it is [KR47](code) I think", [("KR47", "KR47")]),
        ("for [ten minutes](duration), 2 eggs", [("ten minutes", 600)]),
        ("at [seven](time) twelve people", [("seven", "07:00")]),
        ("pay [20 dollars](money) 3 times", [("20 dollars", {"amount": 20, "currency": "USD"})]),
        ("buy a [$20](money) card", [("$20", {"amount": 20, "currency": "USD"})]),
        ("flight [BA123](code) 2 bags", [("BA123", "BA123")]),
        ("book the hotel [4729](code)", [("4729", "4729")]),
        ("move my 10 to [11](time)", [("11", "11:00")]),
        ("a table for 4 after [7](time)", [("7", "07:00")]),
        ("meet [at 5](datetime) on the 3rd floor", [("at 5", "2026-04-08T17:00")]),
        ("good evening [7](time) o'clock please", [("7", "07:00")]),
        ("photos from [yesterday](period)", [("yesterday", {"from": "2026-04-07", "to": "2026-04-07"})]),
        ("brightness - [50](people)", [("50", 50)]),
    ],
)
def test_it_takes_no_words_that_only_stand_near(marked, wanted):
    assert found(marked) == wanted


@pytest.mark.parametrize(
    ("code", "marked", "value"),
    [
        ("de", "stell den Wecker auf [7 Uhr](time) ein", "07:00"),
        ("nl", "zet voor [tien minuten](duration) een timer", 600),
        ("fr", "à [20h](time) 4 personnes", "20:00"),
        ("it", "un tavolo per quattro alle [otto](time)", "08:00"),
    ],
)
def test_an_article_or_a_count_beside_it_is_not_its_own(code, marked, value):
    assert [each for _, each in found(marked, code)] == [value]


@pytest.mark.parametrize(
    ("marked", "values"),
    [
        ("from [7](time) to [9](end) tonight", ["19:00", "21:00"]),
        ("from [11](time) to [2](end) pm", ["11:00", "14:00"]),
        ("from [the 3rd](date) to [the 5th of June](last_day)", ["2026-06-03", "2026-06-05"]),
        ("from [June 3rd](date) to [the 5th](last_day)", ["2026-06-03", "2026-06-05"]),
        ("move it from [Friday](date) to [Thursday](last_day)", ["2026-04-10", "2026-04-09"]),
        ("at [7](time) for [two](people) [tonight](date)", ["19:00", 2, "2026-04-08"]),
        # These can be meant in two ways.
        ("I am out this evening so wake me at [7](time)", [None]),
        ("a car for a week from [Monday](date)", [None]),
    ],
)
def test_the_rest_of_the_sentence_may_say_which_half_or_month(marked, values):
    assert [each for _, each in found(marked)] == values


def test_a_time_never_swallows_a_day():
    assert found("[Friday evening at 7](time)") in ([("evening at 7", "19:00")], [("Friday evening at 7", None)])


def test_a_compound_stays_whole():
    assert found("Montagabend um [acht](time)", "de") == [("acht", "20:00")]


def test_a_command_counts_from_the_time_of_the_call():
    model = keyword_model(values=VALUES | {"wait": "datetime"})
    (command,) = model.predict("timer in ten minutes", now="2026-04-08T23:55")["commands"]
    assert described(command) == "timer wait=2026-04-09T00:05"


def test_a_value_with_fields_stays_json():
    prediction = keyword_model(values=VALUES | {"wait": "period"}).predict("timer within ten minutes", now=WEDNESDAY)
    wanted = {"from": "2026-04-08T10:15", "to": "2026-04-08T10:25"}
    assert parse_result(prediction)["entities"][0]["value"] == wanted
    assert json.loads(described(prediction["commands"][0]).partition("=")[2]) == wanted
