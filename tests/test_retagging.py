"""How words resolve to a list's entries, and how the lists correct a tagger."""

import re
from datetime import date

import pytest
from keywords import tagged

from embrace_bert.models.decoding import tidied
from embrace_bert.understanding.candidates.hypotheses import best_of_hypotheses, is_complete
from embrace_bert.understanding.candidates.resolver import Resolver
from embrace_bert.understanding.candidates.tagging import Retagger, Tagging
from embrace_bert.understanding.knowledge import IntentFacts
from embrace_bert.understanding.slots import FreeSlot, UnresolvedSlot, value_of
from embrace_core.catalogue import Catalogue
from embrace_core.languages import ENGLISH, get_language

VALUES = {
    "area": ["kitchen", "garage"],
    "device": {
        "vacuum": ["Roomba"],
        "heater": ["garage heater"],
        "lamp": ["bedside lamp", "night light"],
        "back": ["back door"],
        "front": ["front door"],
        "second": ["lamp 2"],
    },
    "drink": ["iced mocha", "latte", "twelve ounce"],
    "person": ["Siobhan Kelly", "Ann Lee", "Tom Lee", "Chris Hall", "Kris Wood"],
    "wait": "duration",
}
RESOLVER = Resolver.over(Catalogue.parse(VALUES), ENGLISH)
NAMES = [*VALUES, "area.from"]


@pytest.mark.parametrize(
    ("slot", "words", "resolved", "alternatives"),
    [
        ("drink", "eye smoker", "iced mocha", []),
        ("drink", "12-Ounce", "twelve ounce", []),
        ("device", "bed tight lamp", "lamp", []),
        ("device", "lamp two", "second", []),
        ("person", "Shivon", "Siobhan Kelly", []),
        ("person", "Chris", None, ["Chris Hall", "Kris Wood"]),
        ("person", "Lee", None, ["Ann Lee", "Tom Lee"]),
        ("device", "garage door", None, []),
        ("device", "side door", None, []),
        ("device", "lamp 3", None, []),
        ("person", "Tom Smith", None, []),
        ("device", "thermostat", None, []),
        ("person", "?", None, []),
    ],
)
def test_words_resolve_by_sound_or_to_nothing(slot, words, resolved, alternatives):
    found = RESOLVER.resolve(slot, words, date.today())
    assert (found.value, [other["resolved"] for other in found.alternatives]) == (resolved, alternatives)


def test_a_long_list_is_searched_by_sound_too():
    words = ENGLISH.common_words(9000)[3000:]
    people = [f"{first} {last}" for first, last in zip(words[::2], words[1::2], strict=True)]
    resolver = RESOLVER.updated(Catalogue.parse({"person": [*people, "Siobhan Kelly"]}))
    assert resolver.index_of("person").is_long
    assert resolver.resolve("person", "Shivon Kelley", date.today()).value == "Siobhan Kelly"


def retagged(marked, facts=None):
    """What comes of a tagger that is sure of the slots marked as [words](name)."""
    text, slots = "", []
    for inside, name, outside in re.findall(r"\[(.*?)\]\(([\w.]+)\)|(\S+)", marked):
        if name:
            slots.append(FreeSlot(name, len(text), len(text) + len(inside), inside, 0.98))
        text += f"{inside or outside} "
    return Retagger(NAMES, (), RESOLVER, date.today())(tagged(text, slots, NAMES), facts)


@pytest.mark.parametrize(
    ("marked", "wanted"),
    [
        ("turn on the [Roomba](area)", [("device", "Roomba", "vacuum")]),
        ("turn on the [garage](area) [heater](device)", [("device", "garage heater", "heater")]),
        ("turn on the [garage](area) heeter", [("device", "garage heeter", "heater")]),
        ("turn on the bedside lamp", [("device", "bedside lamp", "lamp")]),
        ("a [latte now](drink)", [("drink", "latte now", "latte")]),
        ("wait [an hour](wait) and a half", [("wait", "an hour and a half", 5400)]),
        ("wait [1 hour](wait) [20 minutes](wait)", [("wait", "1 hour 20 minutes", 4800)]),
        ("turn on the [thermostat](device)", [("device", "thermostat", None)]),
        ("that is all for today", []),
    ],
)
def test_values_correct_the_tagger(marked, wanted):
    found = [(slot.name, slot.words, value_of(slot)) for slot in retagged(marked).slots]
    assert [(name, resolved) for name, _, resolved in found] == [(name, resolved) for name, _, resolved in wanted]
    assert all(words.startswith(value) for (_, value, _), (_, words, _) in zip(found, wanted, strict=True))


def test_a_small_word_is_no_misheard_name():
    resolver = Resolver.over(Catalogue.parse({"person": ["mom", "An"]}), ENGLISH)
    assert resolver.resolve("person", "my", date.today()).value == "mom"
    retag = Retagger(NAMES, (), resolver, date.today())
    heard = (tagged(f"call {word}", [FreeSlot("person", 5, 7, word, 0.98)], NAMES) for word in ("my", "an"))
    assert [list(map(value_of, retag(each, None).slots)) for each in heard] == [[], ["An"]]


def test_another_hypothesis_gives_the_value_but_the_span_is_of_the_best_guess():
    first, second = retagged("an [ace muck up](drink) please"), retagged("an [iced mocha](drink) please")
    (slot,) = best_of_hypotheses([first, second], RESOLVER)
    assert slot.value == "iced mocha" and slot.words == first.text[slot.start : slot.end] == "ace muck up"


def heard(best_guess, *others):
    return [value_of(slot) for slot in best_of_hypotheses(list(map(retagged, [best_guess, *others])), RESOLVER)]


def test_no_hypothesis_overrules_a_best_guess_that_is_on_the_list():
    assert heard("a [latte](drink)", *["a [iced mocha](drink)"] * 4) == ["latte"]


def test_a_name_that_is_only_a_piece_of_what_the_tagger_marked_may_give_way():
    others = ["turn on the [garage heater](device)"] * 2
    assert heard("turn on the [garage hmm](device)", *others) == ["heater"]
    assert heard("turn on the [garage](area) hmm", *others) == ["garage"]


@pytest.mark.parametrize(
    ("marked", "required", "wanted"),
    [
        ("a [latte](drink) in [an hour](wait)", ["drink"], True),
        ("a [latte](drink) for shove on", ["drink", "person"], False),
        ("a [lattay](drink)", [], False),
        ("turn on the [garage hmm](device)", [], False),
        ("a lot to say", [], False),
    ],
)
def test_other_hypotheses_are_needed_unless_the_best_guess_has_every_value_exactly(marked, required, wanted):
    assert is_complete(retagged(marked), required, RESOLVER) == wanted


def test_a_name_that_no_hypothesis_has_is_less_likely_than_after_one_guess():
    def score(*said):
        return RESOLVER.look_up("person", tuple((each, 1 / len(said)) for each in said)).probability

    assert score("Tom Leap", "Tom Lee") > score("Tom Leap") > score("Tom Leap", "tom leap")


def test_a_hypothesis_that_was_cut_off_does_not_remove_a_slot():
    first = Tagging("lights off in the loft", (UnresolvedSlot("area", 18, 22, "loft", 1),), -2.5)
    (slot,) = best_of_hypotheses([first, Tagging("lights off", (), 0.0)], RESOLVER)
    assert (slot.words, value_of(slot)) == ("loft", None)


def test_two_pieces_of_one_name_are_judged_together():
    (slot,) = retagged("turn on the [night](device) [heater](device)", IntentFacts({"device": 1})).slots
    assert (slot.words, value_of(slot)) == ("night heater", None)


@pytest.mark.parametrize(
    ("marked", "frame_words", "wanted"),
    [
        ("Roomba the [garage](area)", [], ["vacuum", "garage"]),
        ("Roomba the [garage](area)", ["roomba", "the"], ["garage"]),
        ("start the [Roomba](area)", ["roomba", "the"], ["vacuum"]),
        ("turn on the bedside lamp", ["lamp", "the"], ["lamp"]),
    ],
)
def test_a_word_that_frames_the_request_is_a_name_only_with_other_words_or_if_the_tagger_says_so(
    marked, frame_words, wanted
):
    facts = IntentFacts({"device": 1, "area": 1}, frame_words=frame_words)
    assert list(map(value_of, retagged(marked, facts).slots)) == wanted


def test_the_lists_add_only_slots_that_the_intent_takes():
    assert retagged("turn on the bedside lamp", IntentFacts({"area": 1})).slots == ()


@pytest.mark.parametrize(
    ("text", "pieces", "wanted"),
    [
        ("Wake me at 6:15.", ["6:15."], ["6:15"]),
        ("We need butter.", ["butter", "."], ["butter"]),
        ("set it to -18", ["-", "18"], ["-18"]),
        ("at 6:15", ["6:", "15"], ["6:15"]),
        ('play "Help", now', ['"Help",'], ["Help"]),
        ("open Yahoo!", ["Yahoo!"], ["Yahoo!"]),
        ("at 5 p.m.", ["5 p.m"], ["5 p.m."]),
        ("from 5-10", ["5", "10"], ["5", "10"]),
    ],
)
def test_the_edges_of_a_slot(text, pieces, wanted):
    slots = [
        {"name": "a", "start": text.index(piece), "end": text.index(piece) + len(piece), "score": 1} for piece in pieces
    ]
    assert [slot["value"] for slot in tidied(text, slots, ["yahoo!"])] == wanted


def test_a_slot_with_a_role_takes_its_entitys_values_unless_it_is_free():
    assert value_of(*retagged("from the [garage](area.from)", IntentFacts({"area.from": 1})).slots) == "garage"
    (slot,) = retagged("from the [garage](area.from)", IntentFacts({"area.from": 1}, free_slots=["area.from"])).slots
    assert isinstance(slot, FreeSlot)


def test_a_sharp_s_and_its_capitals_are_one_name():
    index = Resolver.over(Catalogue.parse({"street": ["Hauptstraße"]}), get_language("de")).indexes["street"]
    assert index.has_name("HAUPTSTRASSE") and index.has_name("Hauptstraße")
