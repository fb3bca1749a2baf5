from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import utterances

from embrace_core.bio import from_tags, to_tags
from embrace_core.languages import ENGLISH
from embrace_core.utterance import Delete, Insert, Replace, Slot, Utterance


@given(utterances(), st.data())
def test_slots_cover_their_own_words_after_any_edits(utterance, data):
    edits, expected = [], [[] for _ in utterance.slots]
    for word in utterance.words:
        kind = data.draw(st.sampled_from(["keep", "replace", "delete", "insert"]))
        new = {"replace": f"R{word.position} X", "delete": ""}.get(kind, word.text)
        edits += {"keep": [], "replace": [Replace(word, new)], "delete": [Delete(word)], "insert": [Insert(word, "§")]}[
            kind
        ]
        if word.slot is not None:
            expected[word.slot].append((word.text, new))
    edited = utterance.apply(edits)
    assert [slot.name for slot in edited.slots] == [slot.name for slot in utterance.slots]
    edges = [edge for slot in edited.slots for edge in slot[1:]]
    assert edges == sorted(edges)
    for slot, words in zip(edited.slots, expected, strict=True):
        value = edited.value(slot)
        assert value == value.strip("§ ")
        assert value.replace("§", "").replace(" ", "") == ("".join(new for _, new in words) or words[0][0]).replace(
            " ", ""
        )


def test_a_slot_inside_a_word_stays_attached():
    utterance = Utterance("turn off Ada's lamp", (Slot("person", 9, 12),))
    edited = utterance.apply([Delete(utterance.words[0]), Replace(utterance.words[2], "Eva Marie")])
    assert edited == Utterance("off Eva Marie's lamp", (Slot("person", 4, 13),))


def test_a_replacement_cannot_cross_a_slot_border():
    utterance = Utterance("to ely", (Slot("city", 3, 6),))
    with pytest.raises(ValueError, match="border"):
        utterance.apply([Replace(utterance.words[0], "tully", through=utterance.words[1])])


@given(utterances())
def test_tags_give_the_utterance_back(utterance):
    assert from_tags(*to_tags(utterance), utterance.text) == utterance


@pytest.mark.parametrize("tags", ["B-a I-a B-a", "I-a I-a B-a", "B-a E-a S-a", "B-a L-a U-a", "B-a E-a I-a"])
def test_every_tag_scheme_reads_alike(tags):
    assert from_tags(["x", "y", "z"], tags.split()).slots == (Slot("a", 0, 3), Slot("a", 4, 5))


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("19:45", "nineteen forty five"),
        ("9:05,", "nine oh five"),
        ("$5.99", "five dollars and ninety nine cents"),
        ("$1", "one dollar"),
        ("$5 million", "five million dollars"),
        ("10,000,000", "ten million"),
        ("911", "nine one one"),
        ("415-555-0123", "four one five five five five zero one two three"),
        ("1/2 cup", "half cup"),
        ("80s", "eighties"),
        ("7.30pm", "seven thirty pm"),
        ("2024-03-05", "march fifth twenty twenty four"),
        (".5", "point five"),
        ("-$5", "minus five dollars"),
        ("−5", "minus five"),
        ("21st", "twenty first"),
        ("40th", "fortieth"),
        ("007", "zero zero seven"),
        ("345", "three hundred forty five"),
        ("U6?", "u six"),
        ("Don’t!", "don't"),
        ("-5", "minus five"),
    ],
)
def test_words_as_spoken(written, said):
    assert ENGLISH.say(written) == said


def test_a_time_never_gets_the_wrong_half_of_the_day():
    assert {ENGLISH.say("7:00pm", Random(seed)) for seed in range(40)} == {"seven o'clock pm", "seven pm"}


def test_a_time_has_several_readings():
    assert {ENGLISH.say("19:45", Random(seed)) for seed in range(40)} == {
        "nineteen forty five",
        "seven forty five p m",
        "quarter to eight",
    }


@given(utterances())
def test_the_context_text_has_the_context_words(utterance):
    assert utterance.context_text == " ".join(word.text for word in utterance.context_words)
