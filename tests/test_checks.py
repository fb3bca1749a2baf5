"""Each check alone: what it objects to, with which words and in what sentence, and what it lets through."""

import re
from dataclasses import replace

import pytest
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st
from keywords import INTENTS, keyword_model, understand

from benchmarks.checks import AIDS, NOTHING, THRESHOLD, outcomes
from benchmarks.row_sets import RowSet
from embrace_bert.understanding.checks import CHECKS
from embrace_bert.understanding.checks.mood import absent_moods
from embrace_bert.understanding.checks.negation import find_negation
from embrace_bert.understanding.slots import Place
from embrace_bert.understanding.weights import CONFIDENCE, LEFT_OUT, SCOPE, UNEXPLAINED, USUAL, VALUE
from embrace_bert.understanding.wording import Wording
from embrace_core.languages import ENGLISH, get_language

# For each check: a text, why it is declined, the words at fault, and a piece of the message.
OBJECTIONS = {
    "silence": [("[Music on]", "out_of_scope", "[Music on]", "No words"), ("", "out_of_scope", "", "No words")],
    "too_long": [("turn on the lamp …", "unsure", "turn on the lamp …", "longer")],
    "negation": [
        ("Well, DON’T turn on the lamp", "negated", "DON’T", '"DON’T" says not to do it.'),
        ("turn on the lamp, never mind.", "negated", "never mind", "takes the request back"),
        ("turn on the fan but the lamp", "negated", "but the lamp", "makes an exception"),
        ("turn on no gizmo", "negated", "no", "opposite"),  # only a slot that resolved hides its words
        ("why not turn the lamp not on", "negated", "not", "opposite"),
    ],
    "mood": [
        ("Is the lamp on?", "out_of_scope", "Is the", "a question, unlike any example of on."),
        ("Tom turned on the lamp last night", "out_of_scope", "last night", "the past"),
    ],
    "slip": [
        ("turn on the lamp tomorrow, no, turn on the fan", "unsure", "turn on the fan", '"tomorrow" came before'),
    ],
    "no_verb": [("turn the lamp off and the fan", "unsure", "the fan", 'what to do with "the fan".')],
    "tie": [("turn on the blind", "unresolved", "blind", '"blind" could be left blind or right blind.')],
    "ruled_out": [("turn on the lamp in the attic", "unresolved", "lamp", 'called "lamp" goes with "attic".')],
    "speaker": [("dim the lights", "unresolved", "dim the lights", 'the speaker\'s "room"')],
    "unknown_value": [
        ("turn on the gizmo", "unresolved", "gizmo", 'list for "device" is called "gizmo".'),
        ("timer for a while", "unresolved", "a while", "the type duration"),
        ("turn on the lamp and turn off the gizmo", "unresolved", "gizmo", '"gizmo"'),
    ],
    "no_year": [("timer for the 3rd of May", "unresolved", "the 3rd of May", "lacks its year")],
    "missing_slot": [
        ("turn on the attic", "unresolved", "turn on the attic", '"device", which on needs'),
        ("timer for the lamp", "unresolved", "timer for the lamp", '"wait", which timer needs'),
    ],
    "foreign_slot": [("turn on the fan for ten minutes", "unsure", "ten minutes", '"wait", which on never has')],
    "repeated_slot": [
        ("turn on the lamp, the fan", "unsure", "lamp, the fan", 'Both "lamp" and "fan" were heard for "device".'),
        ("turn on the lamp in the attic kitchen", "unsure", "attic kitchen", '"room"'),
    ],
    "several": [("the lamp and stuff, turn it on", "unsure", "stuff, turn it on", "another request")],
}
# And for each factor of a score that is too low.
DOUBTS = {
    CONFIDENCE: [("maybe turn on the lamp", "unsure", "maybe turn on the lamp", "is under the threshold of 0.5")],
    SCOPE: [("I bought a lamp", "out_of_scope", "I bought a lamp", "not enough like any request")],
    UNEXPLAINED: [
        ("turn on the lamp tomorrow", "unsure", "tomorrow", "when or for how long, which on cannot hold"),
        ("if it rains turn on the lamp", "unsure", "if it rains", "a condition"),
        ("pause the timer for ten minutes", "out_of_scope", "pause", "an action that the model does not know"),
    ],
    VALUE: [("turn on the lamp", "unresolved", "lamp", '"lamp" may be limb, but that is not sure.')],
    LEFT_OUT: [("turn on the lamp zeta", "unresolved", "zeta", 'belong to a value of "device", and fits none')],
}
SETTINGS = {
    "ruled_out": {"values": {"device": {"a": {"names": ["lamp"], "room": "kitchen"}}}},
    "no_year": {"values": {"wait": "past_date"}},
    VALUE: {"values": {"device": ["limb"]}, "min_score": 0.98},
    LEFT_OUT: {"min_score": 0.9},
}


def test_every_check_has_a_file_a_case_here_and_a_line_in_the_docs():
    names = [check.name for check in CHECKS]
    files = {path.stem for path in (ROOT / "embrace_bert" / "understanding" / "checks").glob("*.py")}
    assert files - {"__init__", "objection"} == set(names) == OBJECTIONS.keys() and DOUBTS.keys() == USUAL.keys()
    table = (ROOT / "docs" / "commands.md").read_text().partition("| `why.check` |")[2].partition("\n\n")[0]
    overruling = [check.name for check in CHECKS if check.overrules]
    assert re.findall(r"(?m)^\| `(\w+)`", table) == [*overruling, *DOUBTS, *names[len(overruling) :]]


@pytest.mark.parametrize(
    ("name", "case"), [(name, case) for name, cases in (OBJECTIONS | DOUBTS).items() for case in cases]
)
def test_a_decline_names_its_check_and_its_words(name, case):
    text, declined, words, message = case
    found = keyword_model(slots_with_years=["wait"] if name == "no_year" else []).predict(
        text, **SETTINGS.get(name, {})
    )
    why = found["why"]
    assert (found["commands"], found["declined"], why["check"]) == ([], declined, name)
    assert text[why["start"] : why["end"]] == words and message in why["message"]


@given(st.lists(st.sampled_from("turn on off the lamp fan gizmo and but , . don't why not İ 😀 play - '".split())))
def test_every_decline_and_no_command_has_a_why_within_the_text(words):
    found = understand(text := " ".join(words))
    assert bool(found["commands"]) == (found["why"] is None) == (found["declined"] is None)
    assert found["commands"] or 0 <= found["why"]["start"] <= found["why"]["end"] <= len(text)


@pytest.mark.parametrize("entry", [["lamp", "Porch light"], {"names": ["lamp"], "area": "front_porch"}])
def test_a_place_is_explained_only_by_the_entry_that_has_it(entry):
    values = {"device": {"a": entry, "b": ["fan", "shed fan"], "c": ["zyxel", "zyxel tomorrow"]}}
    assert understand("turn on the lamp in the porch", values=values)["commands"]
    for text in ("turn on the lamp in the shed", "turn on the fan in the porch", "turn the zyxel on tomorrow"):
        assert understand(text, values=values)["why"]["check"] == UNEXPLAINED, text


def test_the_wording_goes_before_a_low_score_and_a_low_score_before_the_values():
    assert understand("maybe don't turn on the lamp")["why"]["check"] == "negation"
    assert understand("maybe turn on the gizmo")["why"]["check"] == CONFIDENCE


def test_entries_of_one_name_are_told_apart_by_their_ids():
    found = understand("turn on the lamp", values={"device": {"hall": ["lamp"], "desk": ["lamp"]}})
    assert found["why"]["message"] == '"lamp" could be desk or hall.'


def test_a_message_quotes_only_the_start_of_long_words():
    assert len(understand("I bought a lamp " * 30)["why"]["message"]) < 130


@pytest.mark.parametrize(
    ("code", "text", "words"),
    [
        ("en", "Do not unlock the door.", "Do not"),
        ("en", "Don't forget to lock the door.", None),
        ("en", "Don't forget: never lock it.", "never"),
        ("en", "Never mind", "Never"),
        ("de", "Schalte das Licht nicht ein", "nicht ein"),
        ("de", "Schalte das Licht ein", None),
        ("fr", "N'allume pas la lampe", "N'allume pas"),
        ("es", "No enciendas la luz", "No enciendas"),
    ],
)
def test_negation_in_several_languages(code, text, words):
    found = find_negation(Wording.of(text, []), get_language(code))
    assert (found and text[found.place.start : found.place.end]) == words


def test_a_withdrawal_is_found_at_the_end_of_a_long_text():
    text = "lock the door " * 200 + "no wait"
    assert find_negation(Wording.of(text, [Place(9, 13)]), ENGLISH).place == (len(text) - 7, len(text))


def test_a_negation_inside_a_slot_or_in_the_intents_own_rows_forbids_nothing():
    assert understand("play don't stop me now")["commands"]
    usual = replace(INTENTS["off"], negations=["prohibition"], plain_openers=["turn"])
    model = keyword_model(INTENTS | {"off": usual})
    assert model.predict("don't leave the lamp off")["commands"]
    assert model.predict("don't turn the lamp off")["declined"] == "negated"


def test_where_complaints_are_common_only_a_prohibition_declines():
    model = keyword_model(negation_is_common=True)
    assert model.predict("my lamp is not on")["commands"] and not understand("my lamp is not on")["commands"]
    assert model.predict("don't turn on the lamp")["declined"] == "negated"


def test_an_intents_own_rows_say_which_moods_are_requests():
    def absent(texts, language=ENGLISH):
        return absent_moods([Wording.of(text, []) for text in texts], language)

    assert absent(["turn on the 0"]) == ["question", "past", "undoing"]
    assert absent(["what's the weather", "stop the 0"]) == ["past"]
    assert "question" in absent(["mach den 0 an"], get_language("de"))
    asking = replace(INTENTS["on"], absent_moods=["past"])
    assert keyword_model(INTENTS | {"on": asking}).predict("Is the lamp on?")["commands"]


ATTIC_BLIND = [{"name": "room", "resolved": "attic"}, {"name": "device", "resolved": "left"}]


def wanted(*devices):
    return [{"label": "on", "slots": [{"name": "device", "resolved": device}]} for device in devices]


@pytest.mark.parametrize(
    ("off", "text", "commands"),
    [
        ("negation", "don't turn on the lamp", []),
        (THRESHOLD, "I bought a lamp", []),
        ("cutting into parts", "turn on the lamp and turn on the fan", wanted("lamp", "fan")),
        ("borrowing a verb", "turn on the lamp there and the fan", wanted("lamp", "fan")),
        ("listing objects", "on, the lamp and the fan", wanted("lamp", "fan")),
        ("a familiar wording", "turn on the zyxel", wanted("oddity")),
        ("the share of names", "tern on attic left blind", [{"label": "on", "slots": ATTIC_BLIND}]),
        ("mending corrections", "turn on the lamp, I mean the fan", wanted("fan")),
        ("the words' roles", "turn on the lamp tomorrow", []),
    ],
)
def test_the_benchmark_really_turns_things_off(off, text, commands):
    rows, model = RowSet("keywords", [{"text": text, "commands": commands}]), keyword_model()
    assert [outcomes(model, rows, switch)["right"] for switch in (NOTHING, off, NOTHING)] == [1, 0, 1]


@pytest.mark.parametrize("off", AIDS)
def test_no_aid_is_needed_for_a_plain_request(off):
    rows = RowSet("keywords", [{"text": "turn on the lamp", "commands": wanted("lamp")}])
    assert outcomes(keyword_model(), rows, off)["right"] == 1
