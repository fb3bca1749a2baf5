"""Wrappings give each added word its role, keep the slots, and never contradict the user's rows."""

import os
import re
from collections import Counter
from random import Random

import pytest
from conftest import ROOT, python

from embrace_core.catalogue import Catalogue
from embrace_core.languages import ENGLISH, get_language
from embrace_core.roles import CORRECTION, EXPLAINED, HARMLESS, TAKEN_BACK, THING, UNEXPLAINED
from embrace_core.utterance import Slot, Utterance
from perturbation_aug.wrappings.example import Example
from perturbation_aug.wrappings.marking import apart
from perturbation_aug.wrappings.phrases import NAME, phrases_of
from perturbation_aug.wrappings.renaming import Renaming
from perturbation_aug.wrappings.usage import Usage
from perturbation_aug.wrappings.wrapper import Wrapper

CATALOGUE = Catalogue.parse({"device": ["lamp", "desk fan"], "level": "number", "when": "time"})
ROWS = {
    "on": ["Turn on the [lamp](device).", "please switch the [desk fan](device) on"],
    "dim": ["Set the [lamp](device) to [20](level) percent."],
    "alarm": ["Set an alarm for [seven](when).", "make an alarm for [8:15](when)"],
    "quiet": ["Cancel the timer.", "stop the timer", "delete my timer"],
}
REQUESTS = {
    "en": "Turn on the [lamp](device).",
    "de": "Schalte die [Lampe](device) ein.",
    "fr": "Allume la [lampe](device).",
    "es": "Enciende la [luz](device).",
    "it": "Accendi la [luce](device).",
    "nl": "Zet de [lamp](device) aan.",
    "pt": "Liga a [luz](device).",
}
# What a frame may name beside the language's lists and the forms of a verb.
PIECES = "request statement core tail rest verb particle wanted copula topic predicate value other aside"


def utterance(marked):
    text, slots = "", []
    for inside, name, outside in re.findall(r"\[(.*?)\]\((\w+)\)|([^\[]+)", marked):
        slots += [Slot(name, len(text), len(text) + len(inside))] if name else []
        text += inside or outside
    return Utterance(text, tuple(slots))


def wrapped(rows=ROWS, language=ENGLISH, count=2500, **settings):
    """Each as its label, its kind, its utterance, and the words of each role."""
    examples = [(label, utterance(text)) for label, texts in rows.items() for text in texts * 30]
    wrapper, rng = Wrapper(examples, CATALOGUE, language, **settings), Random(0)
    for found in filter(None, (wrapper(rng) for _ in range(count))):
        said, roles = apart(found.utterance)
        yield found.label, found.kind.name, said, {role.name: said.value(role) for role in roles}


@pytest.fixture(scope="module")
def english():
    return list(wrapped())


def test_english_teaches_every_role(english):
    assert {role for *_, roles in english for role in roles} == {*UNEXPLAINED, *EXPLAINED} - {"request"}


def test_one_seed_gives_the_same_wrappings_in_every_process():
    code = (
        "import tiny, test_wrappings as t; from collections import defaultdict; rows = defaultdict(list)\n"
        "for row in tiny.ROWS: rows[row['label']].append(row['text'])\n"
        "print(list(t.wrapped(rows, count=600)))"
    )
    environments = (os.environ | {"PYTHONHASHSEED": seed} for seed in "123")
    assert len({python("-c", code, cwd=ROOT / "tests", env=each) for each in environments}) == 1


def test_a_slot_keeps_its_value_in_every_kind_but_one(english):
    values = {"lamp", "desk fan", "20", "seven", "8:15"}
    for _, kind, said, _ in english:
        words = {re.sub(r"^desk .* fan$", "desk fan", said.value(slot)) for slot in said.slots}
        assert words <= values or kind == "other name", said.text


def test_what_leaves_a_request_as_it_is_has_no_unexplained_word_and_the_rest_has_one(english):
    same = {HARMLESS, CORRECTION, "same verb", "other name", "absolute amount"}
    assert same < {kind for _, kind, _, _ in english}
    for _, kind, said, roles in english:
        assert roles.keys().isdisjoint(UNEXPLAINED) == (kind in same), said.text


@pytest.mark.parametrize(
    ("code", "text", "name", "place"),
    [
        ("en", "Switch the [desk fan](device) on.", "desk fan", "garage"),
        ("de", "Schalte die [Stehlampe](device) ein.", "Stehlampe", "keller"),
    ],
)
def test_a_place_is_a_strange_thing_to_data_that_has_none(code, text, name, place):
    drawn = [each[2:] for each in wrapped({"on": [text]}, get_language(code), 6000) if each[1] == "added place"]
    assert {tuple(map(said.value, said.slots)) for said, _ in drawn} == {(name,)}
    assert {tuple(roles) for _, roles in drawn} == {(THING,)} and place in {roles[THING] for _, roles in drawn}
    # At the start, after the thing and at the end.
    ends = {(said.text.startswith(text[:6]), said.text.endswith(roles[THING])) for said, roles in drawn}
    assert ends >= {(False, False), (True, False), (True, True)}


@pytest.mark.parametrize(
    "texts",
    [
        ["Turn on the [lamp](device).", "Turn on the [desk fan](device) in the living room."],
        ["Turn on the [lamp](device).", "Clean the [Kitchen](room)."],
        ["Call [Tom](device).", "Ring [Ann Lee](device)."],
    ],
)
def test_no_place_is_added_to_data_that_says_one_or_lists_no_things(texts):
    assert "added place" not in {kind for _, kind, _, _ in wrapped({"on": texts}, count=400)}


def test_free_text_may_hold_a_listed_name_and_a_slot_with_few_values_keeps_them():
    titles = ["Blue Moon", "Yesterday", "Song of the Sea"]
    rows = [("play", utterance(f"play [{title}](title) [loudly](how)")) for title in titles]
    wrapper, rng = Wrapper([*rows, ("on", utterance("start the [lamp](device)"))], CATALOGUE, ENGLISH), Random(0)
    drawn = filter(None, (wrapper(rng) for _ in range(1000)))
    said = [apart(each.utterance)[0] for each in drawn if each.kind.name == "other text"]
    values = {
        name: {each.value(slot) for each in said for slot in each.slots if slot.name == name}
        for name in ("title", "how")
    }
    assert values["how"] == {"loudly"} and len(values["title"]) > 20
    assert any("lamp" in title.split() and title != "lamp" for title in values["title"])


def test_a_correction_marks_the_slip_and_the_sign(english):
    found = [roles.keys() for _, kind, _, roles in english if kind == CORRECTION]
    assert found and all(roles == {TAKEN_BACK, CORRECTION} for roles in found)


def test_an_intent_with_a_time_slot_takes_a_time(english):
    delayed = {label for label, _, _, roles in english if re.match("tomorrow|at |on ", roles.get("time", ""))}
    assert delayed == {"on", "dim", "quiet"}


def test_a_kind_that_an_intents_own_row_has_is_not_taught_against_it():
    rows = ROWS | {"quiet": ["Cancel the timer if it is running.", "stop the timer"]}
    assert {label for label, kind, _, _ in wrapped(rows) if kind == "condition"} == {"on", "dim", "alarm"}


def test_a_courtesy_or_a_row_of_another_intent_does_not_let_an_intent_take_a_condition():
    rows = {"on": ["turn on the lamp if you can", "turn it on"], "bus": ["when is the bus", "tell me the buses"]}
    usage = Usage(
        [Example(label, utterance(text), ENGLISH) for label in rows for text in rows[label]], CATALOGUE, ENGLISH
    )
    assert ["condition" in usage.roles_taken(label) for label in rows] == [False, True]


@pytest.mark.parametrize(
    ("language", "text", "is_taken"),
    [
        ("en", "Raise the [lamp](device) by [20](level) percent.", True),
        ("en", "Set the [lamp](device) to [20](level) percent.", False),
        ("en", "Start a [20](level) minute timer", False),
        ("en", "Wake me by [7](when).", False),
        ("en", "Play something by [Adele](artist).", False),
        ("de", "Verlängere den Timer um [20](level) Minuten.", True),
        ("de", "Weck mich um [7](level) Uhr.", False),
    ],
)
def test_an_intent_whose_row_changes_something_by_a_number_takes_a_relative_amount(language, text, is_taken):
    language = get_language(language)
    usage = Usage([Example("it", utterance(text), language)], CATALOGUE, language)
    assert ("amount" in usage.roles_taken("it")) == is_taken


def test_a_listed_thing_is_unknown_to_a_verb_that_never_acts_on_it(english):
    things = {roles["thing"] for label, kind, _, roles in english if (label, kind) == ("quiet", "thing")}
    assert things & set(CATALOGUE.lists["device"].names)


def test_an_unknown_action_is_no_verb_of_the_data_nor_a_synonym_of_one(english):
    verbs = {roles["action"] for label, _, _, roles in english if label == "quiet" and "action" in roles}
    assert len(verbs) > 20 and verbs.isdisjoint({"cancel", "stop", "delete", "remove", "clear", "scrap"})


def test_the_nearest_words_are_drawn_most():
    found = wrapped(word_weights={"quiet": {"snooze": 1000}})
    verbs = Counter(roles["action"] for label, _, _, roles in found if label == "quiet" and "action" in roles)
    assert verbs["snooze"] > verbs.total() / 2


def test_a_verb_that_the_user_refuses_is_not_taught_as_a_synonym():
    def is_taught(**settings):
        return any(kind == "same verb" and "abort" in said.text for _, kind, said, _ in wrapped(**settings))

    assert is_taught() and not is_taught(refused=["abort the timer"])


def test_an_amount_is_relative_by_its_words_and_not_by_its_verb(english):
    verbs = ("lower", "raise", "reduce", "increase", "decrease", "boost")
    changed = [(kind, roles) for _, kind, said, roles in english if said.text.startswith(verbs) and "amount" in kind]
    kinds = {("amount" in roles, kind == "absolute amount") for kind, roles in changed}
    assert kinds == {(True, False), (False, True)}


@pytest.mark.parametrize("code", REQUESTS)
def test_every_language_has_times_conditions_and_harmless_words(code):
    found = list(wrapped({"on": [REQUESTS[code]]}, get_language(code), count=400))
    assert {"time", "condition", HARMLESS} <= {role for *_, roles in found for role in roles}
    assert not any("{" in said.text for _, _, said, _ in found)


@pytest.mark.parametrize("code", REQUESTS)
def test_every_name_in_a_frame_or_a_list_is_known(code):
    phrases = phrases_of(get_language(code))
    texts = [text for frames in phrases.words["frames"] for text in frames["texts"]]
    named = {name for texts in (texts, *phrases.lists.values()) for text in texts for name in NAME.findall(text)}
    assert named <= {*PIECES.split(), *phrases.lists, *phrases.words.get("forms", ())}


def test_an_out_of_scope_row_is_said_of_the_users_other_things_too():
    rename = Renaming(CATALOGUE)
    found = {rename("Dust the Lamp, please", Random(seed)).text for seed in range(30)}
    assert found == {f"Dust the {name}, please" for name in ("Lamp", "lamp", "desk fan")}
