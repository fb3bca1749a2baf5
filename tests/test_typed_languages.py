"""One contract for the grammar of every language."""

import json
import re
from datetime import date, datetime, timedelta
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from embrace_bert import read_value
from embrace_core.languages import CODES, get_language
from embrace_core.typed import TYPES
from embrace_core.typed.examples import example_of
from embrace_core.typed.grammar import numerals
from embrace_core.typed.grammar.rules import grammar_of, tables_of
from embrace_core.utterance import Utterance
from perturbation_aug.noise.speak import Speak

NOW = datetime(2026, 4, 8, 10, 15)
MONTHS = {
    "en": "January February March April May June July August September October November December",
    "de": "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
    "fr": "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "es": "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "it": "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "nl": "januari februari maart april mei juni juli augustus september oktober november december",
    "pt": "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
}
# How to say a day, a time on it, a duration, a range and a price. Every number goes in as words.
WAYS = {
    "en": "the {nth} of {month} {year}|at {0} {1}|{0} hours and {1} minutes|from {0} to {1}|{0} euros and {1} cents",
    "de": "am {nth}n {month} {year}|um {0} Uhr {1}|{0} Stunden und {1} Minuten|von {0} bis {1}|{0} Euro {1}",
    "fr": "le {day} {month} {year}|à {0} heures {1}|{0} heures et {1} minutes|entre {0} et {1}|{0} euros {1}",
    "es": "el {day} de {month} de {year}|a las {0} y {1}|{0} horas y {1} minutos|desde {0} hasta {1}|{0} euros con {1}",
    "it": "il {day} {month} {year}|alle {0} e {1}|{0} ore e {1} minuti|tra {0} e {1}|{0} euro e {1}",
    "nl": "{day} {month} {year}|om {0} uur {1}|{0} uur en {1} minuten|van {0} tot {1}|{0} euro {1}",
    "pt": "dia {day} de {month} de {year}|às {0} horas e {1}|{0} horas e {1} minutos|de {0} até {1}|{0} euros e {1}",
}

each_language = pytest.mark.parametrize("code", CODES)


def said_aloud(code, rng):
    """For each type, some words with no digit in them, and their value."""
    numbers, (on_day, at, lasting, between, price) = get_language(code).numbers, WAYS[code].split("|")
    say = numbers.cardinal

    def day_said(day):
        month, year = MONTHS[code].split()[day.month - 1], rng.choice((say, numbers.year))(day.year)
        return on_day.format(day=say(day.day), nth=numbers.ordinal(day.day), month=month, year=year)

    day, born = NOW.date() + timedelta(rng.randrange(4000)), date(1920, 1, 1) + timedelta(rng.randrange(36_000))
    later, hour, minute = day + timedelta(rng.randrange(1, 400)), rng.randint(13, 19), rng.randint(10, 59)
    amount, place, digits = rng.randrange(10 ** rng.randint(1, 8)), rng.randint(1, 99), f"{rng.randrange(10**6):06}"
    time, letters = at.format(say(hour), say(minute)), "".join(rng.choices("BFHKMQRWXZ", k=2))
    return {
        "number": (say(amount), amount),
        "ordinal": (numbers.ordinal(place), place),
        "duration": (lasting.format(say(hour), say(minute)), 3600 * hour + 60 * minute),
        "time": (time, f"{hour}:{minute}"),
        "date": (day_said(day), str(day)),
        "past_date": (day_said(born), str(born)),
        "datetime": (f"{day_said(day)} {time}", f"{day}T{hour}:{minute}"),
        "period": (between.format(day_said(day), day_said(later)), {"from": str(day), "to": str(later)}),
        "money": (price.format(say(place), say(minute)), {"amount": float(f"{place}.{minute}"), "currency": "EUR"}),
        "digits": (numbers.digits(digits), digits),
        "code": (f"{' '.join(letters)} {numbers.digits(digits)}", letters + digits),
    }


@each_language
def test_values_that_are_said_aloud_come_back(code):
    for seed in range(150):
        said = said_aloud(code, Random(seed))
        assert said.keys() == TYPES.keys() and not any(re.search(r"\d", words) for words, _ in said.values())
        assert {kind: (words, read_value(words, kind, code, NOW)) for kind, (words, _) in said.items()} == said


@each_language
@pytest.mark.parametrize("kind", TYPES)
def test_training_values_are_varied_and_can_be_read_and_no_word_is_passed_over(code, kind):
    rng = Random(0)
    examples = {example_of(kind, get_language(code), rng) for _ in range(200)}
    assert len(examples) > 25 and [each for each in examples if read_value(each, kind, code, NOW) is None] == []
    for words in map(str.split, sorted(examples)):
        words.insert(rng.randint(0, len(words)), "platypus")
        assert read_value(" ".join(words), kind, code, NOW) is None


@each_language
def test_training_dates_have_every_month_and_many_years(code):
    rng = Random(0)
    days = [read_value(example_of("past_date", get_language(code), rng), "past_date", code, NOW) for _ in range(200)]
    assert len({day[5:7] for day in days}) == 12 and len({day[:4] for day in days}) > 30


@each_language
def test_every_category_that_a_rule_names_exists_and_every_one_is_used(code):
    tables = tables_of(code)
    named = set().union(
        *(grammar_of(code, each).categories for kind in TYPES.values() for each in (kind.category, kind.fillers))
    )
    given = {*tables, *tables["words"], *numerals.CATEGORIES} - {"words", "settings", "examples", "good"}
    assert named | {"which_after", "round_minutes"} == given | {"which_after"}


def heard_back(kind, written, seed):
    """The value as it was written, and after our own noise has said it."""
    return {read_value(text, kind, now=NOW) for text in (written, Speak()(Utterance(written), Random(seed)).text)}


@given(st.integers(-(10**7), 10**7), st.integers(0, 99), st.integers())
def test_english_numbers_come_back_from_our_noise(whole, cents, seed):
    assert heard_back("number", f"{whole:,}", seed) == heard_back("number", str(whole), seed) == {whole}
    assert heard_back("number", f"{whole}.{cents:02}", seed) == {float(f"{whole}.{cents:02}")}
    assert heard_back("number", f"${abs(whole)}.{cents:02}", seed) == {float(f"{abs(whole)}.{cents:02}")}


@given(st.integers(1, 12), st.integers(0, 59), st.sampled_from(["am", "pm"]), st.integers())
def test_english_times_come_back_from_our_noise(hour, minute, half, seed):
    wanted = f"{hour % 12 + (12 if half == 'pm' else 0):02}:{minute:02}"
    assert heard_back("time", f"{hour}:{minute:02} {half}", seed) == {wanted}
    assert heard_back("time", f"{hour}.{minute:02}{half}", seed) == {wanted}


@given(st.integers(1, 99), st.integers(1, 59), st.dates(date(1950, 1, 1), date(2080, 1, 1)), st.integers())
def test_other_english_values_come_back_from_our_noise(hours, minutes, day, seed):
    assert heard_back("duration", f"{hours} hours and {minutes} minutes", seed) == {hours * 3600 + minutes * 60}
    assert heard_back("ordinal", f"{hours}th", seed) == {hours}
    assert heard_back("date", day.isoformat(), seed) == {day.isoformat()}
    assert heard_back("digits", f"415-5{minutes:02}-0{hours:03}", seed) == {f"4155{minutes:02}0{hours:03}"}


@each_language
def test_nonsense_of_known_words_never_raises(code):
    rng, odd = (
        Random(0),
        ["0", "00", "1/0", "31", "9999", "9" * 30, "-", ".", ":", "½", "٥", "İ", "\u0301", "²", "\ud800"],
    )
    for kind, value_type in TYPES.items():
        known = sorted(grammar_of(code, value_type.category).words)
        for _ in range(300):
            words = example_of(kind, get_language(code), rng).split()
            for _ in range(rng.randint(1, 2)):
                at = rng.randrange(len(words))
                words[at : at + rng.randint(0, 1)] = [rng.choice(rng.choice((known, odd)))]
            now = rng.choice((NOW, datetime.min, datetime.max))
            assert json.dumps(read_value(" ".join(words), kind, code, now), allow_nan=False)


@pytest.mark.parametrize("code", CODES)
def test_a_number_as_we_say_it_reads_back(code):
    language = get_language(code)
    for number in (*range(200), 281, 888, 1081, 180_001):
        said = language.say(str(number))
        assert read_value(said, "number", code) == language.numbers.value(said) == number, said
