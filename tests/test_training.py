import json
import math
import os
import string
import subprocess
import sys
from itertools import islice
from pathlib import Path
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from conftest import python, write_jsonl
from scipy import sparse
from scipy.special import softmax
from tiny import ASKED, ROWS, SEED, STEPS
from transformers import AutoModel, AutoTokenizer, Trainer, TrainingArguments

from embrace_bert import TrainingJob, UserError, augment, load, train
from embrace_bert.checkpoint.record import public_name
from embrace_bert.metrics.scoring import score
from embrace_bert.training import curriculum, ngram_fitting, stopping
from embrace_bert.training.calibration import best_scale, find_scales, usual_ngram_weight
from embrace_bert.training.encoding import encode
from embrace_bert.training.noise_aware import noise_aware_loss, noisy_copies
from embrace_bert.training.noising import TrainingNoise
from embrace_bert.training.splitting import hold_out


def test_the_task_follows_from_the_data_and_is_learnt(joint, tagger):
    both, slots = (score(ROWS, load(folder).predict(ROWS)) for folder in (joint, tagger))
    assert both["accuracy"] > 0.6 and both["slot_f1"] > 0.6
    assert "accuracy" not in slots and slots["slot_f1"] > 0.6
    assert type(AutoModel.from_pretrained(tagger)).__name__ == "SlotTaggerForTokenClassification"


def test_noise_in_training_helps_on_noise_that_is_new(encoder, tmp_path, monkeypatch):
    for lessons in ("WRAPPED_ROWS", "ANSWERS", "OPEN_REQUESTS"):  # they would take most of so short a run
        monkeypatch.setattr(curriculum, lessons, 0)
    for noise in ("none", "voice"):
        train(ROWS + ASKED, tmp_path / noise, encoder=encoder, steps=STEPS, learning_rate=4e-3, noise=noise, seed=SEED)
    rows = list(augment(ROWS, "voice", copies=10, seed=SEED + 1))
    plain, noisy = (score(rows, load(tmp_path / noise).predict(rows)) for noise in ("none", "voice"))
    assert noisy["slot_f1"] > plain["slot_f1"] + 0.01  # 0.03 to 0.07 by seed, and 0 if noise is left out


@pytest.mark.parametrize("labels", ["abcdefghij", "aaaaabbbbb", "aaaaaaaaaa"])
def test_ten_rows_give_a_model_that_knows_every_row(labels, cli, encoder, tmp_path):
    rows = [{"text": row["text"], "label": label} for row, label in zip(ROWS[::22], labels, strict=True)]
    cli(
        "train", write_jsonl(tmp_path / "in.jsonl", rows), "-o", tmp_path / "model", "--encoder", encoder, "--steps", 15
    )
    assert [row["label"] for row in load(tmp_path / "model").predict(rows)] == list(labels)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "model"]


def test_with_no_rows_to_hold_out_the_threshold_that_is_told_is_the_stored_one(cli, encoder, tmp_path):
    data = write_jsonl(tmp_path / "in.jsonl", [{"text": "lamp on", "label": "on"}, {"text": "stop", "label": "off"}])
    told = cli("train", data, "-o", tmp_path / "model", "--encoder", encoder, "--steps", 2).out
    assert json.loads((tmp_path / "model" / "commands.json").read_text())["threshold"] == 0.7
    assert "no scores, and the threshold is 0.7." in told


def test_scores_from_before_the_last_lessons_are_told_as_such(cli, encoder, tmp_path):
    data = write_jsonl(tmp_path / "in.jsonl", ROWS)
    told = cli("train", data, "-o", tmp_path / "model", "--encoder", encoder, "--steps", 2).out
    assert "validation rows" in told and "It has since learnt them too." in told


def test_large_data_keeps_its_validation_rows_out(encoder, tmp_path):
    """The labels are random, so a model can be right only about the rows that it has seen."""
    rng = Random(0)
    rows = [
        {"text": "".join(rng.choices(string.ascii_lowercase, k=12)), "label": rng.choice("ab")} for _ in range(2000)
    ]
    record = train(rows, tmp_path / "model", encoder=encoder, steps=10, noise="none")
    assert record["validation_rows"] == 100 and record["validation"]["as_given"]["accuracy"] < 0.75
    assert score(rows, load(tmp_path / "model").predict(rows))["accuracy"] > 0.75


def test_the_encoder_and_the_ngrams_each_learn_the_intents(joint):
    inputs = AutoTokenizer.from_pretrained(joint)([row["text"] for row in ROWS], padding=True, return_tensors="pt")
    for silenced in ("ngrams", "classifier"):
        model = AutoModel.from_pretrained(joint)
        getattr(model, silenced).weight.data.zero_()
        found = [model.config.id2label[number] for number in model(**inputs).logits.argmax(1).tolist()]
        assert np.mean([row["label"] == label for row, label in zip(ROWS, found, strict=True)]) > 0.6


def test_a_trainer_that_evaluates_gets_unseen_rows(encoder, tmp_path):
    job = TrainingJob(ROWS, tmp_path / "model", encoder=encoder, noise="none")
    inputs = job.trainer_inputs(TrainingArguments(**job.arguments(max_steps=14, eval_strategy="steps", eval_steps=7)))
    trainer = Trainer(**inputs)
    assert not job.run(trainer)["learnt_from_all"]
    assert sum("eval_loss" in entry for entry in trainer.state.log_history) == 2
    assert not any(example in inputs["train_dataset"] for example in inputs["eval_dataset"])


def test_the_same_seed_gives_the_same_model(encoder, tmp_path):
    for name in "ab":
        train(ROWS[::8], tmp_path / name, encoder=encoder, steps=5, seed=3)
    assert (tmp_path / "a" / "model.safetensors").read_bytes() == (tmp_path / "b" / "model.safetensors").read_bytes()


def test_no_duplicate_or_noisy_copy_crosses_the_split():
    originals = [row | {"family": number} for number, row in enumerate(ROWS)]
    rows = originals + list(augment(originals, "typing")) + [row | {"text": row["text"].upper()} for row in originals]
    rows += [row | {"text": f"garbled {row['family']}", "reference": row["text"]} for row in originals]
    kept, held = hold_out(rows, 200, seed=0)
    assert 180 < len(held) <= 200 and len(kept) + len(held) == len(rows)
    assert not {row["family"] for row in kept} & {row["family"] for row in held}


def test_real_transcripts_get_noise_only_when_asked():
    row = {
        "text": "what is the weather in boston today",
        "reference": "What's the weather in Boston today?",
        "label": "weather",
    }
    plain, asked = (
        {TrainingNoise([row], noise, 0).copy_of(row, 0, turn)["text"] for turn in range(50)}
        for noise in (None, "voice")
    )
    assert plain == {row["text"], row["reference"]}
    assert row["text"] in asked and len(asked) > 20


def test_further_noise_for_the_ngrams_is_new_and_spares_real_transcripts():
    rows = [{"text": "wake me up at seven tomorrow morning", "label": "alarm"}]
    views = TrainingNoise(rows, None, 0)
    more, seen = list(views.more(rows, 30)), list(islice(views.passes(rows), 30))
    assert len(more) == 30 and len({row["text"] for row in more} - {row["text"] for row in seen}) > 15
    assert not list(views.more([rows[0] | {"reference": "wake me"}], 10))
    assert not list(TrainingNoise(rows, "none", 0).more(rows, 10))


def test_the_classifier_is_right_before_the_first_step(encoder, tmp_path):
    job = TrainingJob(
        [{"text": row["text"], "label": row["label"]} for row in ROWS], tmp_path / "model", encoder=encoder
    )
    model = job.trainer_inputs(TrainingArguments(**job.arguments(max_steps=1)))["model"].eval()
    best = model(**job.tokenizer([row["text"] for row in ROWS], padding=True, return_tensors="pt")).logits.argmax(1)
    assert (
        np.mean([model.config.id2label[int(number)] == row["label"] for number, row in zip(best, ROWS, strict=True)])
        > 0.6
    )


@pytest.mark.parametrize(("parts", "share"), [(("text", "label"), 0.25), (("text", "label", "slots"), 1)])
def test_few_examples_with_no_slots_keep_a_quarter_of_their_attention(parts, share, encoder, tmp_path):
    job = TrainingJob([{name: row[name] for name in parts} for row in ROWS[::12]], tmp_path / "model", encoder=encoder)
    trainer = Trainer(**job.trainer_inputs(TrainingArguments(**job.arguments(max_steps=8))))
    job.run(trainer)
    learnt = trainer.model.embracement.weights.query.weight
    assert learnt.abs().max() > 0
    assert torch.equal(AutoModel.from_pretrained(tmp_path / "model").embracement.weights.query.weight, share * learnt)


def test_our_svm_agrees_with_liblinear(monkeypatch):
    from sklearn.svm import LinearSVC

    monkeypatch.setattr(ngram_fitting, "PASSES", 40)
    features = sparse.random_array((90, 30), density=0.2, format="csr", dtype=np.float32, rng=0)
    labels = np.arange(90) % 3
    weights, bias = ngram_fitting._fit_svm([features], labels, 3)
    oracle = LinearSVC(C=ngram_fitting.COST, tol=1e-8).fit(features.toarray(), labels)
    assert pytest.approx(oracle.coef_, abs=0.01) == weights.T and bias == pytest.approx(oracle.intercept_, abs=0.01)


def test_training_stops_when_held_out_rows_stop_improving_but_not_for_given_steps_or_templates(
    encoder, tmp_path, monkeypatch
):
    monkeypatch.setattr("embrace_bert.training.plan.SMALL_DATA", 0)
    monkeypatch.setattr(stopping, "LEAST_STEPS_BETWEEN", 1)
    monkeypatch.setattr(curriculum, "WRAPPED_ROWS", 100)  # as small a share as they are of large data
    monkeypatch.setattr(stopping.StopWhenStale, "_loss", lambda self: 1.0)
    rows = [{"text": row["text"], "label": row["label"]} for row in ROWS[::4]]
    steps = [train(rows, tmp_path / "model", encoder=encoder, steps=given)["settings"]["steps"] for given in (None, 50)]
    planned = TrainingJob(rows, tmp_path / "model", encoder=encoder).arguments()["max_steps"]
    assert steps == [planned // stopping.CHECKS * 3, 50]  # the first check, and two that are no better
    drawn = [row | {"template": row["text"]} for row in rows]
    planned = TrainingJob(drawn, tmp_path / "model", encoder=encoder).arguments()["max_steps"]
    assert train(drawn, tmp_path / "model", encoder=encoder)["settings"]["steps"] == planned


def test_devices_and_precision(encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: True)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    job = TrainingJob(ROWS, tmp_path / "model", encoder=encoder, device="cpu")
    assert job.arguments()["use_cpu"] and job.arguments()["bf16"] and not job.arguments(fp16=True)["bf16"]
    assert not job.arguments()["average_tokens_across_devices"]
    with pytest.raises(UserError, match="no cuda device"):
        train(ROWS, tmp_path / "model", encoder=encoder, device="cuda")


def test_mistakes_that_need_no_model_do_not_load_torch(joint, tmp_path):
    data, bad = write_jsonl(tmp_path / "a.jsonl", ROWS), write_jsonl(tmp_path / "b.jsonl", [{"text": None}])
    commands = [
        ["train", "missing.csv", "-o", "m"],
        ["train", bad, "-o", "m"],
        ["train", data, "-o", "."],
        ["train", data, "-o", "m", "--noise", "vioce"],
        ["pretrain", "missing.txt", "-o", "m"],
        ["predict", joint, "--input", bad],
        ["evaluate", joint, bad],
        ["export", joint, "-o", "m", "--data", bad],
        ["demo", "-o", "."],
    ]
    program = "import json, sys; from embrace_bert.cli.main import main\n"
    program += "print({main(command) for command in json.loads(sys.argv[1])}, 'torch' in sys.modules)"
    assert python("-c", program, json.dumps(commands, default=str), cwd=tmp_path).strip() == "{2} False"


def test_tags_land_on_their_words_and_missing_annotation_costs_nothing(joint):
    config, tokenizer = AutoModel.from_pretrained(joint).config, AutoTokenizer.from_pretrained(joint)
    rows = [
        {"text": "call \u200b to xyz now", "slots": [{"name": "city", "start": 10, "end": 17}]},
        {"text": "call"},
        {"text": "call", "slots": []},
    ]
    examples = encode(rows, tokenizer, config)
    assert [example["tags"] for example in examples] == [
        [-100, 0, 0, 1, -100, -100, 2, -100, -100, -100],
        [-100] * 3,
        [-100, 0, -100],
    ]
    assert examples[0]["label"] == -100


def test_slots_may_end_inside_words_where_the_data_has_that(encoder, tmp_path):
    rows = [{"text": f"at {hour}pm", "slots": [{"name": "hour", "start": 3, "end": 4}]} for hour in range(1, 10)]
    train(rows, tmp_path / "model", encoder=encoder, steps=30, noise="none", validate=False)
    assert [slot["value"] for slot in load(tmp_path / "model").predict("at 5pm")["slots"]] == ["5"]


def test_nbest_lists_are_read_whole(encoder, tmp_path):
    rows = [{"text": "um", "nbest": ["um", "oh", word], "label": word} for word in ("play", "call")] * 10
    train(rows, tmp_path / "model", encoder=encoder, steps=20, validate=False)
    assert [row["label"] for row in load(tmp_path / "model").predict(rows[:2])] == ["play", "call"]


def test_a_noisy_copy_does_not_keep_the_clean_hypothesis():
    text = "wake me up at seven tomorrow morning please"
    made = noisy_copies([{"text": text, "nbest": [text]}] * 20, 0)
    assert {row["text"] for row in made} != {text} and all(row["nbest"] == [row["text"]] for row in made)
    with pytest.raises(UserError, match="--noise-aware"):
        train(ROWS, "unused", noise_aware_weight=2)


def test_with_one_intent_an_unlabelled_row_is_no_target(encoder, tmp_path):
    model = TrainingJob([{"text": "hi", "label": "greet"}], tmp_path / "model", encoder=encoder).model
    assert model(torch.tensor([[2, 7, 3]] * 2), labels=torch.tensor([0, -100])).loss == 0
    assert model.config.problem_type is None


def test_the_record_takes_paths_and_names_no_folder(encoder, tmp_path):
    rows = [{"text": row["text"], "slots": row["slots"]} for row in ROWS[::10]]
    record = train(rows, tmp_path / "model", encoder=Path(encoder), steps=1, validate=False, quote_examples=True)
    assert record["settings"]["encoder"] == Path(encoder).name and len(record["examples"]) == 10
    assert public_name(f"{tmp_path}/model:clean:train") == "model:clean:train"
    assert public_name(f"typing+{tmp_path}/model+none") == "typing+model+none"
    assert public_name("org/corpus:test") == "org/corpus:test"


def test_calibration_finds_a_known_temperature():
    rng = np.random.default_rng(0)
    logits = rng.normal(size=(4000, 4)) * 2
    targets = np.array([rng.choice(4, p=probabilities) for probabilities in softmax(logits, axis=1)])
    assert best_scale(logits * 4, targets, 4000) == pytest.approx(0.25, rel=0.08)


def test_noise_aware_losses_on_a_worked_example():
    logits = torch.tensor([[[0.5, 0.5], [0.9, 0.1]], [[0.9, 0.1], [0.25, 0.75]]]).log()
    targets = torch.tensor([[0, -100], [-100, 0]])
    assert noise_aware_loss(logits, targets, "augmentation", 2) == pytest.approx(math.log(2) + 2 * math.log(4))
    assert noise_aware_loss(logits, targets, "stability", 2) == pytest.approx(
        math.log(2) + 2 * (0.5 * math.log(2) + 0.5 * math.log(2 / 3))
    )


@pytest.mark.parametrize(
    ("loss", "parts"), [("augmentation", ("text", "label", "slots")), ("stability", ("text", "slots"))]
)
def test_noise_aware_training_learns(loss, parts, encoder, tmp_path):
    rows = [{part: row[part] for part in parts} for row in ROWS[::12]]
    train(
        rows,
        tmp_path / "model",
        encoder=encoder,
        noise="none",
        noise_aware=loss,
        bilstm="label" not in parts,
        variant="ebert+proj" if "label" in parts else None,
        steps=250,
        seed=SEED,
        learning_rate=4e-3,
        validate=False,
    )
    scores = score(rows, load(tmp_path / "model").predict(rows))
    assert scores["slot_f1"] > 0.5 and scores.get("accuracy", 1) > 0.4


def test_an_unknown_setting_is_named_with_the_known_ones(tmp_path):
    with pytest.raises(UserError, match=r'(?s)"no_validate". Did you mean "validate".*Source'):
        train(ROWS, tmp_path / "model", no_validate=True)


def test_the_python_api_shows_no_library_bars_and_leaves_them_on_for_the_user(encoder, tmp_path):
    program = (
        "import sys, embrace_bert, transformers; data, model, encoder = sys.argv[1:]\n"
        "embrace_bert.train(data, model, encoder=encoder, steps=2, validate=False); embrace_bert.load(model)\n"
        "print('theirs', file=sys.stderr); transformers.AutoModel.from_pretrained(model)"
    )
    ours, theirs = subprocess.run(
        [sys.executable, "-c", program, write_jsonl(tmp_path / "a.jsonl", ROWS), tmp_path / "model", encoder],
        env=os.environ | {"HF_HUB_DISABLE_PROGRESS_BARS": "0", "TRANSFORMERS_VERBOSITY": "warning"},
        capture_output=True,
        text=True,
    ).stderr.split("theirs")
    assert not ours and "Loading weights" in theirs


@pytest.mark.parametrize("usual", [1.0, 8.0])
def test_the_ngrams_keep_their_usual_weight_unless_held_out_rows_speak_against_it(usual):
    def weight(margins, rows):
        examples = [{"input_ids": [], "label": 0}] * 2 * rows
        outputs = [SimpleNamespace(logits=np.array([3.0, 0.0]), mean_logits=None, slot_logits=None)] * 2 * rows
        scales = find_scales(outputs, np.resize(margins, (2 * rows, 2)), examples, rows, usual)
        return scales.ngrams / scales.intents

    assert weight([0.0, 0.0], 10) == pytest.approx(usual)
    assert weight([[1.0, -1.0], [-1.0, 1.0]], 500) < 1
    assert usual_ngram_weight(100, 2) > 4 * usual_ngram_weight(770, 77)
