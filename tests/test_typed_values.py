from datetime import date
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from embrace_core.languages import ENGLISH
from embrace_core.typed import read_typed
from embrace_core.utterance import Utterance
from perturbation_aug.noise.speak import Speak

SATURDAY = date(2026, 12, 26)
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
    },
    "digits": {"double oh seven": "007", "415-555-0123": "4155550123", "one two tree": None},
}


@pytest.mark.parametrize("kind", EXAMPLES)
def test_worked_examples(kind):
    assert {text: read_typed(text, kind, ENGLISH, SATURDAY) for text in EXAMPLES[kind]} == EXAMPLES[kind]


def heard_back(kind, written, seed):
    """The value as it was written, and after our own noise has said it."""
    said = Speak()(Utterance(written), Random(seed)).text
    return {read_typed(text, kind, ENGLISH, SATURDAY) for text in (written, said)}


@given(st.integers(-(10**7), 10**7), st.integers(0, 99), st.integers())
def test_numbers_come_back(whole, cents, seed):
    assert heard_back("number", f"{whole:,}", seed) == heard_back("number", str(whole), seed) == {whole}
    assert heard_back("number", f"{whole}.{cents:02}", seed) == {float(f"{whole}.{cents:02}")}
    assert heard_back("number", f"${abs(whole)}.{cents:02}", seed) == {float(f"{abs(whole)}.{cents:02}")}


@given(st.integers(1, 12), st.integers(0, 59), st.sampled_from(["am", "pm"]), st.integers())
def test_times_come_back(hour, minute, half, seed):
    wanted = f"{hour % 12 + (12 if half == 'pm' else 0):02}:{minute:02}"
    assert heard_back("time", f"{hour}:{minute:02} {half}", seed) == {wanted}
    assert heard_back("time", f"{hour}.{minute:02}{half}", seed) == {wanted}


@given(st.integers(1, 99), st.integers(1, 59), st.dates(date(1950, 1, 1), date(2080, 1, 1)), st.integers())
def test_durations_ordinals_dates_and_digits_come_back(hours, minutes, day, seed):
    assert heard_back("duration", f"{hours} hours and {minutes} minutes", seed) == {hours * 3600 + minutes * 60}
    assert heard_back("ordinal", f"{hours}th", seed) == {hours}
    assert heard_back("date", day.isoformat(), seed) == {day.isoformat()}
    assert heard_back("digits", f"415-5{minutes:02}-0{hours:03}", seed) == {f"4155{minutes:02}0{hours:03}"}


@given(
    st.sampled_from(list(EXAMPLES)),
    st.lists(
        st.sampled_from("a half and of 1/0 0 99999999999999999999 to point hour in days May . - third".split()),
        max_size=6,
    ),
)
def test_nonsense_never_raises(kind, words):
    assert isinstance(read_typed(" ".join(words), kind, ENGLISH, SATURDAY), int | float | str | None)
