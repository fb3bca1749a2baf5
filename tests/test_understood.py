"""Only what was wholly understood is acted on: the words' roles, corrections, and the score with its threshold."""

from dataclasses import replace
from random import Random

import pytest
import torch
from keywords import INTENTS, keyword_model, understand

from embrace_bert import evaluate
from embrace_bert.models.losses import IGNORED, UNKNOWN_ROLE, role_loss
from embrace_bert.training.deciding import THRESHOLDS, fit_weights, with_fitted_decision
from embrace_bert.training.rehearsal import Case
from embrace_bert.understanding.knowledge import Knowledge
from embrace_bert.understanding.prediction import described
from embrace_bert.understanding.readings import probability
from embrace_bert.understanding.scoring import Score
from embrace_bert.understanding.weights import CONFIDENCE, USUAL, VALUE


def commands(text, model=None):
    return "; ".join(map(described, (model or keyword_model()).predict(text)["commands"]))


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("turn on the lamp, I can't read", "on device=lamp"),
        ("turn on the lamp, the fan is noisy", "on device=lamp"),
        ("timer for five minutes", "timer wait=300"),  # a value is for its type to judge, whatever its role
        ("turn on the lamp, I mean the fan", "on device=fan"),
        ("turn the lamp on in the attic, no, the fan", "on device=fan room=attic"),
        ("timer for ten, no, five minutes", "timer wait=300"),
        ("timer for ten minutes, I mean five", "timer wait=300"),
        ("turn the lamp on, I mean off", "off device=lamp"),
        ("switch on, no, turn off the lamp", "off device=lamp"),
        ("turn on the lamp, I mean the fan and timer for five minutes", "on device=fan; timer wait=300"),
    ],
)
def test_remarks_and_slips_are_left_out(text, wanted):
    assert commands(text) == wanted


def test_a_corrected_slot_points_to_where_it_was_said():
    found = understand(text := "turn the lamp on, I mean the fan")
    (slot,) = found["commands"][0]["slots"]
    assert (slot["start"], slot["value"]) == (text.index("fan"), "fan") and found["slots"] == [slot]


@pytest.mark.parametrize(
    "text",
    [
        "turn on the lamp, I mean something else",
        "turn on the lamp, I mean turn off the lamp, I mean the fan",
        "turn on the lamp, I mean the fan seems broken",
    ],
)
def test_a_correction_that_cannot_be_mended_is_declined(text):
    assert "correct something" in understand(text)["why"]["message"]


def test_a_thing_in_a_remark_is_not_acted_on():
    assert understand("turn on the light, the fan is noisy")["why"]["check"] == "missing_slot"


def test_the_second_reading_lacks_a_remark_unless_that_opens_the_text():
    model = keyword_model()
    model.predict(["maybe turn on the fan I can't read", "I can't read maybe turn on the fan"])
    assert model.reader.batches[1] == ["maybe turn on the lamp ", "I can't read maybe turn on the lamp"]


def test_a_role_that_an_intent_takes_is_no_cause_for_doubt_in_that_intent():
    model = keyword_model(INTENTS | {"on": replace(INTENTS["on"], roles=["time"])})
    texts = ("turn on the lamp tomorrow", "turn off the lamp tomorrow", "turn on the lamp if it rains")
    assert [commands(text, model) for text in texts] == ["on device=lamp", "", ""]


def test_a_slot_that_the_intent_never_has_does_not_block_it():
    assert commands("play it for a while").startswith("play")


def test_a_request_needs_as_many_slots_as_every_example_has():
    model = keyword_model(INTENTS | {"on": replace(INTENTS["on"], required_slots=[], least_slots=2)})
    assert commands("turn on the lamp in the attic", model)
    assert 'for "device", which' in model.predict("turn on the attic")["why"]["message"]


def test_a_misheard_name_lowers_the_score():
    def score(name):
        return understand("turn on the lamp", values={"device": [name, "fan"]}, min_score=0)["commands"][0]["score"]

    assert score("lamp") > score("ramp") > score("limb") > 0.5


def test_a_real_word_is_less_likely_to_be_a_misheard_name_than_a_made_up_one():
    model = keyword_model(values={"device": ["lamb", "zyxal"]})
    real, made_up = (each.whole.score for each in model.interpret([{"text": "lamp on"}, {"text": "zyxel on"}]))
    assert (real.evidence[VALUE][-1], made_up.evidence[VALUE][-1]) == (0, 1) and USUAL[VALUE][-1] > 0


def test_a_row_with_an_unexplained_word_lets_the_model_choose_the_word():
    def loss(*unexplained):
        logits = torch.tensor([[[0.0, 9.0 if each else -9.0] for each in unexplained]])
        return role_loss(logits, torch.tensor([[IGNORED, UNKNOWN_ROLE, UNKNOWN_ROLE]]), explained=1)

    assert max(loss(0, 1, 0), loss(0, 0, 1)) < 0.01 and min(loss(0, 0, 0), loss(1, 0, 0)) > 1


def drawn_cases(weights, count=3000):
    rng = Random(0)
    drawn = [{CONFIDENCE: (rng.gauss(1, 2),), VALUE: (rng.gauss(2, 2),)} for _ in range(count)]
    return [Case(each, rng.random() < Score.of(each, weights).probability, 1) for each in drawn]


def test_the_fit_finds_the_weights_of_each_factor_from_whole_commands():
    true, usual = {CONFIDENCE: (1.0, 0.5), VALUE: (-1.0, 2.0)}, dict.fromkeys((CONFIDENCE, VALUE), (0.0, 1.0))
    free, held = (fit_weights(drawn_cases(true), usual, dict.fromkeys(usual, (each, each))) for each in (5, 0.001))
    assert free == {name: pytest.approx(each, abs=0.3) for name, each in true.items()}
    assert held == {name: pytest.approx(each, abs=0.01) for name, each in usual.items()}


def test_the_threshold_rises_only_where_wrong_commands_would_be_common():
    def threshold(doubtful):
        sure, unsure = {VALUE: (9.0, 0, 0)}, {VALUE: (1.07 - USUAL[VALUE][0], 0, 0)}
        cases = [Case(sure, True, 10), Case(unsure, True, 0.745 * doubtful), Case(unsure, False, 0.255 * doubtful)]
        return with_fitted_decision(Knowledge(), cases).threshold

    assert probability(1.07) == pytest.approx(0.745, abs=0.001)
    assert (threshold(0.5), threshold(5)) == (THRESHOLDS[0], 0.75)


def test_the_report_says_how_often_each_score_is_right(tmp_path):
    def on(device):
        return [{"label": "on", "slots": [{"name": "device", "resolved": device}]}]

    texts = {"turn on the lamp": "lamp", "switch on the lamp": "lamp", "put on the fan": "fan", "on the fan": "lamp"}
    rows = [{"text": text, "commands": on(device)} for text, device in texts.items()]
    rows.append({"text": "maybe turn on the fan", "commands": []})
    low, high = evaluate(keyword_model(), rows, noise=[], html=tmp_path / "report.html")["calibration"]
    assert (low["rows"], low["right"], high["rows"], high["right"]) == (1, 0, 4, 0.75)
    assert (
        low["score"] < 0.5 < 0.95 < high["score"] and "What a score is worth" in (tmp_path / "report.html").read_text()
    )
