"""`train --effort thorough`, on a tiny encoder of the real one's kind."""

import json

import pytest
import tiny
from transformers import pipeline

from dataset_scripts.sources import Source
from embrace_bert import UserError, export, load, train
from embrace_bert.training.curriculum import counts_of
from embrace_bert.training.plan import make_plan
from embrace_bert.training.recipe import Recipe

ROWS = tiny.ROWS[::12]


def plan(**settings):
    return make_plan(Source(ROWS), Recipe(**settings))


def test_it_takes_a_larger_encoder_for_the_language_unless_one_is_given():
    assert plan(effort="thorough").encoder == "sentence-transformers/all-mpnet-base-v2"
    assert plan(effort="thorough", language="de").encoder.endswith("/paraphrase-multilingual-mpnet-base-v2")
    assert plan(effort="thorough", encoder="mine").encoder == "mine"
    assert plan().encoder == "sentence-transformers/all-MiniLM-L6-v2"


def test_it_makes_more_passes():
    assert counts_of(plan(effort="thorough")).noisy >= 1.5 * counts_of(plan()).noisy - 1e-6


def test_an_unknown_effort_is_refused_with_the_known_ones(tmp_path):
    with pytest.raises(UserError, match=r"(?s)thorogh.*thorough"):
        train(ROWS, tmp_path / "model", effort="thorogh")


def test_its_model_answers_alike_as_a_checkpoint_an_export_and_a_pipeline(tmp_path):
    model, texts = tmp_path / "model", [row["text"] for row in ROWS[:20]]
    train(ROWS, model, effort="thorough", encoder=tiny.save_encoder(tmp_path / "encoder", "mpnet"), steps=10)
    assert json.loads((model / "training.json").read_text())["settings"]["effort"] == "thorough"
    export(model, tmp_path / "export")
    ours = load(model).answer([{"text": text} for text in texts])
    others = (
        load(tmp_path / "export").answer([{"text": text} for text in texts]),
        pipeline("intent-slots", str(model), trust_remote_code=True)(texts),
    )
    for answers in others:
        assert [each["label"] for each in answers] == [each["label"] for each in ours]
        assert [each["score"] for each in answers] == pytest.approx([each["score"] for each in ours], abs=1e-3)
