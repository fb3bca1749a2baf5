"""Data with an intent for "yes" also teaches what is none."""

from itertools import islice
from random import Random

import pytest

from dataset_scripts.sources import Source
from embrace_bert.training.background import Background
from embrace_bert.training.consent import short_talk
from embrace_bert.training.curriculum import counts_of, lessons, noise_for
from embrace_bert.training.dialogue import replies
from embrace_bert.training.plan import make_plan
from embrace_bert.training.recipe import Recipe

ENGLISH = {
    "agree": ["yes", "Yes, please.", "sure", "okay", "lovely", "why not"],
    "refuse": ["no", "nope", "no thanks", "too early"],
    "thank": ["thanks", "fine", "cheers"],
}
GERMAN = {"agree": ["ja", "ja bitte", "genau"], "refuse": ["nein", "nee", "falsch"]}


def plan_of(texts, language="en", **settings):
    rows = [{"text": text, "label": label} for label, group in texts.items() for text in group]
    return make_plan(Source(rows), Recipe(language=language, **settings))


def taught(plan):
    """Each text's label, or None where nothing is to be done."""
    background = Background(["The shop is shut"], [1.0], [], {}, short_talk(plan.consent, plan.language))
    drawn = list(islice(replies(plan.consent, plan.language, background, Random(0)), 40_000))
    assert all(each.in_scope == ("label" in each.row) for each in drawn)
    return {each.row["text"].strip(".?").replace(",", ""): each.row.get("label") for each in drawn}


def test_other_yeses_are_taught_and_so_is_what_is_none():
    found = taught(plan_of(ENGLISH))
    assert [found[text] for text in ("absolutely", "incorrect")] == ["agree", "refuse"]
    assert [found[text] for text in ("hmm", "maybe", "hang on", "certainly not")] == [None] * 4


def test_no_lesson_contradicts_a_row():
    assert not taught(plan_of(ENGLISH)).keys() & {text for texts in ENGLISH.values() for text in texts}


def test_the_replies_are_those_of_the_language():
    found = taught(plan_of(GERMAN, "de"))
    assert (found["jawohl"], found["stimmt nicht"], found["ja nicht"]) == ("agree", "refuse", None)


def test_a_run_has_those_lessons():
    plan = plan_of(ENGLISH)
    background = Background(["The shop is shut"], [1.0], ["Mow the lawn"], {}, ["pardon"])
    assert any(each.row["text"].startswith("pardon") for each in islice(lessons(plan, plan.rows, background, 0), 300))


@pytest.mark.parametrize(
    ("texts", "settings"),
    [({"resume": ["go on", "go ahead", "do it"], "pause": ["stop", "wait"]}, {}), (ENGLISH, {"variant": "bert"})],
)
def test_other_data_and_the_papers_variants_get_none(texts, settings):
    plan = plan_of(texts, **settings)
    assert plan.consent is None and not counts_of(plan).replies


def test_noise_makes_no_yes_of_a_word_that_sounds_unlike_it():
    def copies(texts):
        noise, row = noise_for(plan := plan_of(texts), plan.rows), {"text": "lovely", "label": "agree"}
        return {noise.copy_of(row, 0, turn)["text"].lower() for turn in range(300)}

    guarded, free = copies(ENGLISH), copies(ENGLISH | {"agree": ["lovely", "splendid"]})
    assert len(guarded) > 10
    assert sum("l" not in text for text in guarded) * 3 < sum("l" not in text for text in free)
