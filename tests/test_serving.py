import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import onnx
import pytest
import requests
from conftest import COMMAND, ROOT, python, write_jsonl
from hypothesis import given
from hypothesis import strategies as st
from strategies import SENTENCES
from tiny import ROWS, TEXTS

from embrace_bert import UserError, evaluate, export, load, train


def test_int8_keeps_no_float_copy_of_the_word_embeddings(exported):
    names = [tensor.name for tensor in onnx.load(exported / "model.onnx").graph.initializer]
    assert {name.rpartition(".")[2] for name in names if "word_embeddings" in name} == {"bytes", "scale"}


@pytest.fixture(scope="module", params=["joint", "exported"])
def model(request):
    return load(request.getfixturevalue(request.param))


@given(text=st.one_of(SENTENCES, st.text(max_size=30), st.text("é\u0301İß 7:15 Boston", max_size=20)))
def test_slots_are_valid_spans_of_the_users_text(model, text):
    found = model.predict(text)
    edges = [edge for slot in found["slots"] for edge in (slot["start"], slot["end"])]
    assert found["text"] == text and edges == sorted(edges)
    assert all(
        slot["value"] == text[slot["start"] : slot["end"]] == slot["value"].strip() != "" for slot in found["slots"]
    )


def test_threads_and_batches_give_the_same_answers(model):
    alone = [model.predict(text) for text in TEXTS[:60]]
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(model.predict, TEXTS[:60])) == alone
    assert [row["score"] for row in model.predict(TEXTS[:60])] == pytest.approx(
        [row["score"] for row in alone], abs=1e-5
    )


def test_only_an_over_long_text_is_marked(model):
    assert [row["truncated"] for row in model.predict(["call " * 126, "call " * 127])] == [False, True]


def test_other_hypotheses_do_not_overrule_a_sure_best_guess(model):
    best = max(model.predict(TEXTS), key=lambda each: each["score"] * (each["label"] != "make_call"))
    heard = {"text": best["text"], "nbest": [best["text"], "call mom", "call david", "phone mom", "ring mom"]}
    assert best["score"] > 0.9 and model.predict(heard)["label"] == best["label"]


def test_other_hypotheses_count(model):
    assert (
        model.predict({"text": "um", "nbest": ["um", "call mom", "call david", "phone mom", "ring mom", "dial mom"]})[
            "label"
        ]
        == "make_call"
    )


def test_one_answer_for_each_row_in_order(cli, joint, tmp_path):
    (tmp_path / "in.txt").write_text("call mom\n\nplay some jazz\n")
    rows = [
        json.loads(line)
        for line in cli("predict", joint, "--input", tmp_path / "in.txt", "--json", "--min-score", 0.8).out.splitlines()
    ]
    assert [(row["text"], row["label"]) for row in rows] == [
        ("call mom", "make_call"),
        ("", None),
        ("play some jazz", "play_music"),
    ]
    assert cli("predict", joint, "--json", "a", "b").out.count("\n") == 2
    assert "\x1b" not in cli("predict", joint, "\x1b[2Jcall").out


def test_a_tagger_exports(tagger, tmp_path):
    assert export(tagger, tmp_path / "onnx")["agreement"] > 0.98  # rounding may tip a close call
    assert evaluate(tmp_path / "onnx", ROWS, noise=[])["conditions"]["as_given"]["slot_f1"] > 0.6
    assert str(ROOT).encode() not in (tmp_path / "onnx" / "model.onnx").read_bytes()


def test_a_bilstm_is_refused_by_name(encoder, tmp_path):
    train(
        [{"text": row["text"], "slots": row["slots"]} for row in ROWS[:5]],
        tmp_path / "model",
        encoder=encoder,
        bilstm=True,
        steps=1,
        validate=False,
    )
    with pytest.raises(UserError, match="BiLSTM"):
        export(tmp_path / "model", tmp_path / "onnx")


def test_light_commands_import_neither_torch_nor_transformers(exported, tmp_path):
    data = str(write_jsonl(tmp_path / "in.jsonl", ROWS))
    commands = [
        ["check", data],
        ["convert", data, "-o", "a.parquet"],
        ["augment", data, "-o", "b.csv"],
        ["predict", str(exported), "hi"],
        ["evaluate", str(exported), data, "--noise", "none"],
    ]
    python(
        "-c",
        f"import sys; from embrace_bert.cli.main import main; assert not any(map(main, {commands})); assert not "
        f"{{'torch', 'transformers'}} & set(sys.modules)",
        cwd=tmp_path,
    )


def test_one_text_is_answered_without_the_file_readers(exported, tmp_path):
    program = f"import sys; from embrace_bert.cli.main import main; assert not main({['predict', str(exported), 'hi']})"
    python("-c", f"{program}; assert not {{'yaml', 'dataset_scripts.formats'}} & set(sys.modules)", cwd=tmp_path)


def test_a_pipe_gets_each_answer_as_its_line_arrives(exported):
    with (
        subprocess.Popen(
            [*COMMAND, "predict", exported, "--json"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as process,
        ThreadPoolExecutor(1) as pool,
    ):
        try:
            for line, label in (("call mom", "make_call"), ('{"text": "play some jazz"}', "play_music")):
                print(line, file=process.stdin, flush=True)
                assert json.loads(pool.submit(process.stdout.readline).result(60))["label"] == label
        finally:
            process.kill()


def test_output_piped_into_head_ends_quietly(exported, tmp_path):
    data = write_jsonl(tmp_path / "in.jsonl", ROWS * 20)
    with subprocess.Popen(
        [*COMMAND, "predict", exported, "--input", data, "--json"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141


def test_the_example_server(exported):
    with subprocess.Popen(
        [sys.executable, ROOT / "examples" / "serve.py", exported, "0"], stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            address = process.stdout.readline().strip()
            assert requests.post(address, json={"text": "call mom"}, timeout=30).json() == load(exported).predict(
                "call mom"
            )
            assert requests.post(address, data="{", timeout=30).status_code == 400
            assert requests.post(address, json={"text": "call mom", "min_score": 1}, timeout=30).json()["label"] is None
            with ThreadPoolExecutor(50) as pool:
                assert all(pool.map(lambda text: requests.post(address, json=text, timeout=60).ok, TEXTS))
        finally:
            process.kill()


def test_onnxruntime_is_told_to_send_nothing_before_it_is_imported(exported):
    watch = (
        "import os, sys; os.environ.pop('ORT_DISABLE_TELEMETRY', None); "
        "sys.addaudithook(lambda event, given: event == 'import' and given[0].startswith('onnxruntime.capi') "
        "and print(os.environ.get('ORT_DISABLE_TELEMETRY'))); "
        "from embrace_bert import load; load(sys.argv[1])"
    )
    assert set(python("-c", watch, exported).split()) == {"1"}


def test_every_process_gives_the_same_answers_to_the_last_digit(exported):
    """Sets have another order in each process, and a product or a sum in another order is rounded otherwise."""
    code = (
        "import sys, tiny; from embrace_bert import load\n"
        "print(load(sys.argv[1]).predict([text[:end] for text in tiny.TEXTS for end in (5, 15, None)]))"
    )
    environments = (os.environ | {"PYTHONHASHSEED": seed} for seed in "123")
    [answers] = {python("-c", code, exported, cwd=ROOT / "tests", env=each) for each in environments}
    assert "'question'" in answers
