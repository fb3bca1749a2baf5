"""Worked examples of each type. `test_typed_languages.py` says values aloud, and reads them back."""

from datetime import date, datetime, timedelta, timezone

import pytest

from embrace_bert import UserError, read_value
from embrace_core.catalogue import Catalogue
from embrace_core.languages import ENGLISH
from embrace_core.typed import readings_of

SATURDAY = datetime(2026, 12, 26, 10, 15)


def period(start, end):
    return {"from": start, "to": end}


def money(amount, currency=None):
    return {"amount": amount, "currency": currency}


EXAMPLES = {
    "number": {
        "minus two and a half": -2.5,
        "50%": 50,
        "minus 18": -18,
        "−18": -18,
        "a hundred and five": 105,
        "2.5 million": 2_500_000,
        "1,200.50": 1200.5,
        "half a dozen": 6,
        "zero": 0,
        "a": None,
        "two three": None,
        "some": None,
        "one million and a half": 1_500_000,
        "two point two million": 2_200_000,
        "3 million 500 thousand": 3_500_000,
        "2 100": 2100,
        "2, 100": None,
        "–5%": -5,
        "5²": None,
        "5 apples": None,
        "twenty third": None,
    },
    "ordinal": {"third": 3, "the 21st": 21, "twenty second": 22, "last": None},
    "duration": {
        "an hour and a half": 5400,
        "a couple of minutes": 120,
        "three quarters of an hour": 2700,
        "20-minutes 2 seconds": 1202,
        "a few minutes": None,
        "minutes": None,
        "ten": None,
        "5 minutes 2 hours": None,
        "minus five minutes": None,
        "1 hour ٥ minutes": 3900,
        "in half an hour": 1800,
        "a year and a month": 395 * 86_400,
    },
    "time": {
        "quarter to eight in the evening": "19:45",
        "7.30pm": "19:30",
        "730": "07:30",
        "half past six": "06:30",
        "12 am": "00:00",
        "quarter to one": "12:45",
        "ten to midnight": "23:50",
        "25:00": None,
        "7:75": None,
        "15 am": None,
        "at 9 tonight": "21:00",
        "tomorrow afternoon at 3": "15:00",
        "Friday at 3": None,
        "in 8 hours": "18:15",
        "8 hours": None,
        "in 30 hours": None,
        "5ish in the afternoon": "17:00",
        "in half an hour": "10:45",
        "now": "10:15",
        "3 pm in the morning": None,
        "3 pm or 4 pm": None,
        "9 to 5": None,
        "an hour later": None,
        "five to twelve in the afternoon": "11:55",
    },
    "date": {
        "next Tuesday": "2026-12-29",
        "next Saturday": "2027-01-02",
        "the 3rd of May": "2027-05-03",
        "a week from tomorrow": "2027-01-03",
        "25/12": "2027-12-25",
        "3/5": None,
        "February 30": None,
        "next week": None,
        "Saturday": "2027-01-02",
        "this Saturday": "2026-12-26",
        "next Sunday": "2027-01-03",
        "this coming Sunday": "2026-12-27",
        "next week on Thursday": "2026-12-31",
        "next week on Sunday": "2027-01-03",
        "on the 31st of April": None,
        "The 25th of this month": "2026-12-25",
        "Wednesday in a week": "2027-01-06",
        "a fortnight today": "2027-01-09",
        "now": "2026-12-26",
        "Monday the 28th": "2026-12-28",
        "Friday the 28th": None,
        "Fri 1/8": "2027-01-08",
        "9th of November 78": "1978-11-09",
        "the last Friday of January": "2027-01-29",
        "two days after Easter": "2027-03-30",
        "the 29th of February": "2028-02-29",
        "tomorrow at 3": None,
        "Monday or Tuesday": None,
    },
    "past_date": {
        "on the 9th of November 78": "1978-11-09",
        "9 November 12": "2012-11-09",
        "Friday": "2026-12-25",
        "the 3rd of May": "2026-05-03",
        "the 22nd of the 11th nineteen twenty seven": "1927-11-22",
        "27 December 26": "1926-12-27",
        "March nineteen eighty five": None,
        "tomorrow": None,
        "31 05 1924": "1924-05-31",
    },
    "datetime": {
        "at 9 tonight": "2026-12-26T21:00",
        "at 1 tonight": "2026-12-27T01:00",
        "at 9": "2026-12-26T21:00",
        "at 9 am": "2026-12-27T09:00",
        "in 8 hours": "2026-12-26T18:15",
        "tomorrow afternoon at 3": "2026-12-27T15:00",
        "3 pm on Tuesday next week": "2026-12-29T15:00",
        "Monday at midnight": "2026-12-29T00:00",
        "tomorrow": None,
        "May 5 2027": None,
        "2027-05-03T10:00": "2027-05-03T10:00",
        "this time next week": "2027-01-02T10:15",
    },
    "period": {
        "next week": period("2026-12-28", "2027-01-03"),
        "after 3 pm": period("2026-12-26T15:00", None),
        "after Monday": period("2026-12-29", None),
        "by Friday": period(None, "2027-01-01"),
        "since Monday": period("2026-12-21", None),
        "in March": period("2027-03-01", "2027-03-31"),
        "3 to 5 May": period("2027-05-03", "2027-05-05"),
        "Dec 30 - Jan 2": period("2026-12-30", "2027-01-02"),
        "Mon-Thu next week": period("2026-12-28", "2026-12-31"),
        "tomorrow between 3 and 5 pm": period("2026-12-27T15:00", "2026-12-27T17:00"),
        "Monday from 11 pm to 1 am": period("2026-12-28T23:00", "2026-12-29T01:00"),
        "tomorrow morning": period("2026-12-27T06:00", "2026-12-27T12:00"),
        "the next three days": period("2026-12-27", "2026-12-29"),
        "for two weeks starting June 7": period("2027-06-07", "2027-06-20"),
        "tomorrow": period("2026-12-27", "2026-12-27"),
        "from 9 to 5": period("2026-12-26T09:00", "2026-12-26T17:00"),
        "Monday from 3 to 5": period("2026-12-28T15:00", "2026-12-28T17:00"),
        "December 20 to 30": period("2026-12-20", "2026-12-30"),
        "the past week": period("2026-12-19", "2026-12-26"),
        "in the next hour": period("2026-12-26T10:15", "2026-12-26T11:15"),
        "from 5 May 2027 to 3 May 2027": None,
    },
    "money": {
        "twelve euros fifty": money(12.5, "EUR"),
        "$1,200.50": money(1200.5, "USD"),
        "twenty quid": money(20, "GBP"),
        "99p": money(0.99, "GBP"),
        "2.5 million Canadian dollars": money(2_500_000, "CAD"),
        "forty": money(40),
        "forty pesos": None,
        "a $20": None,
        "a dollar and a half": money(1.5, "USD"),
        "5 euros 20 pence": None,
        "€5 dollars": None,
    },
    "code": {
        "K R four seven two nine": "KR4729",
        "kilo romeo 47": "KR47",
        "b e double n": "BENN",
        "C for Charlie 7 v as in Victor": "C7V",
        "kr47-b": "KR47B",
        "S 2 for 1 bee tea": "S241BT",
        "four oh seven": "407",
        "B oh B": "BOB",
        "hello": None,
    },
    "digits": {
        "double oh seven": "007",
        "415-555-0123": "4155550123",
        "one two tree": None,
        "oh eight hundred one two three": "0800123",
    },
}


@pytest.mark.parametrize("kind", EXAMPLES)
def test_worked_examples(kind):
    assert {text: read_value(text, kind, now=SATURDAY) for text in EXAMPLES[kind]} == EXAMPLES[kind]


@pytest.mark.parametrize(
    ("code", "kind", "text", "value"),
    [
        ("de", "time", "halb zwölf mittags", "11:30"),
        ("de", "time", "viertel vor acht abends", "19:45"),
        ("de", "time", "fünf vor halb acht", "07:25"),
        ("de-AT", "time", "19.30 Uhr", "19:30"),
        ("de", "datetime", "Montagmorgen um halb acht", "2026-12-28T07:30"),
        ("de", "datetime", "morgen früh um 7", "2026-12-27T07:00"),
        ("de", "date", "am dritten Mai", "2027-05-03"),
        ("de", "date", "am Morgen", None),
        ("de", "number", "1.200,5", 1200.5),
        ("de", "money", "1.350 Euro", money(1350, "EUR")),
        ("de", "duration", "eine Dreiviertelstunde", 2700),
        ("nl", "time", "tien over half acht 's avonds", "19:40"),
        ("nl", "datetime", "morgenmiddag om kwart voor drie", "2026-12-27T14:45"),
        ("fr", "time", "huit heures moins le quart du soir", "19:45"),
        ("fr", "period", "du 12 au 19 juillet", period("2027-07-12", "2027-07-19")),
        ("es", "datetime", "mañana a las ocho y media de la manana", "2026-12-27T08:30"),
        ("es", "time", "la una menos cuarto de la tarde", "12:45"),
        ("it", "datetime", "dopodomani sera alle sette e un quarto", "2026-12-28T19:15"),
        ("pt", "datetime", "segunda às quinze para as oito da noite", "2026-12-28T19:45"),
        ("pt", "period", "amanhã à tarde", period("2026-12-27T12:00", "2026-12-27T18:00")),
        ("fr", "period", "demain après-midi", period("2026-12-27T12:00", "2026-12-27T18:00")),
        ("fr", "period", "après-demain", period("2026-12-28", "2026-12-28")),
        ("fr", "date", "le 2 sept", "2027-09-02"),
        ("de", "duration", "eineinhalb Stunden", 5400),
        ("nl", "duration", "tweeënhalf uur", 9000),
        ("pt", "date", "depois de amanhã", "2026-12-28"),
        ("en", "past_date", "03/05/1985", None),
        ("en-GB", "past_date", "03/05/1985", "1985-05-03"),
        ("en_US", "past_date", "03/05/1985", "1985-03-05"),
        ("en-US", "past_date", "25/12/1985", "1985-12-25"),
        ("en-CA", "past_date", "03/05/1985", None),
        ("fr", "past_date", "03/05/1985", "1985-05-03"),
        ("en-AU", "money", "five dollars", money(5, "AUD")),
        ("es-MX", "money", "1,500.50 pesos", money(1500.5, "MXN")),
        ("sv", "money", "12,50 €", money(12.5, "EUR")),
    ],
)
def test_other_languages_and_regions(code, kind, text, value):
    assert read_value(text, kind, code, SATURDAY) == value


@pytest.mark.parametrize(
    ("now", "value"),
    [
        ("2026-12-26T23:30", "2026-12-27T00:30"),
        (date(2026, 12, 26), "2026-12-26T01:00"),
        (datetime(2026, 12, 26, 9, 5, 59, tzinfo=timezone(timedelta(hours=-8))), "2026-12-26T10:05"),
        (date.max, "9999-12-31T01:00"),
        (datetime.max, None),
    ],
)
def test_now_is_a_date_or_a_moment(now, value):
    assert read_value("in an hour", "datetime", now=now) == value


def test_now_is_this_moment_by_default():
    assert abs(datetime.fromisoformat(read_value("now", "datetime")) - datetime.now()) < timedelta(minutes=2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("5", "amount"), '"amount"'),
        (("5", "time", "sv"), 'time cannot be read in the language "sv"'),
        (("5", "time", "English"), "not the code of a language"),
        (("5", "time", "en", "tomorrow"), "is not a date"),
        (("5", "time", "en", 5), "must be a date"),
        ((5, "number"), "must be text"),
    ],
)
def test_a_mistake_in_the_call_is_named(arguments, message):
    with pytest.raises(UserError, match=message):
        read_value(*arguments)


@pytest.mark.parametrize(
    ("written", "text", "value"),
    [
        ("datetime 08:00..18:00", "tomorrow at 3", "2026-12-27T15:00"),
        ("datetime 08:00..18:00", "tomorrow at 7 am", None),
        ("datetime ..2026-12-27", "tomorrow at 11 pm", "2026-12-27T23:00"),
        ("datetime 2026-12-27T12:00..", "tomorrow at 11 am", None),
        ("past_date 1900-01-01..2010-12-31", "5 May 2012", None),
        ("money 1..100", "fifty euros", money(50, "EUR")),
        ("money 1..100", "500 euros", None),
    ],
)
def test_bounds(written, text, value):
    typed = Catalogue.parse({"it": written}).of("it")
    assert typed.chosen(readings_of(text, typed.type_name, ENGLISH, SATURDAY)) == value and typed.written() == written


@pytest.mark.parametrize(
    "written", ["period 1..2", "code 1..2", "money 5..1", "money x 2", "datetime 08:00..2027-01-01"]
)
def test_bounds_that_make_no_sense_are_refused(written):
    with pytest.raises(UserError, match="no bounds"):
        Catalogue.parse({"it": written})
