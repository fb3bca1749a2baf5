"""Checkpoints and corpora as a stranger gets them: from a Hub, with none of our packages."""

import json
import os
import re
import shutil
import ssl
import subprocess
from types import SimpleNamespace

import pytest
import requests
import torch
from conftest import COMMAND, python
from huggingface_hub import ModelCard
from stand_in_hub import stand_in_hub
from tiny import ROWS
from transformers import pipeline

from dataset_scripts.corpora.build import build
from dataset_scripts.corpora.corpus import Corpus
from dataset_scripts.corpora.download import Repository
from dataset_scripts.outputs import MANIFEST
from embrace_bert import UserError, load, train
from embrace_bert.checkpoint.cards import model_card
from embrace_bert.checkpoint.record import RunRecord
from embrace_core.errors import hub_failure, loading

TEXTS = [
    "Wake me up at 7:15 tomorrow.",
    "",
    {"text": "call day", "nbest": ["call day", "call david"]},
    "call mom " * 100,
]
PACKAGES = ["embrace_bert", "dataset_scripts", "perturbation_aug", "embrace_core"]
WITHOUT_US = f"import sys; sys.modules.update(dict.fromkeys({PACKAGES}))\n"
STRANGER = """
import json, datasets, torch, transformers as t
datasets.config.HF_DATASETS_SERVER = None
datasets.load.config.USE_PARQUET_EXPORT = False
texts, name, trust = json.loads(sys.argv[1]), "org/ebert-chatbot", {"trust_remote_code": True}
inputs = t.AutoTokenizer.from_pretrained(name, **trust)(texts[0], return_tensors="pt")
models = [auto.from_pretrained(name, **trust) for auto in (t.AutoModel, t.AutoModelForSequenceClassification)]
found = {
    "auto": [model(**inputs).logits.softmax(-1).max().item() for model in models],
    "stock": t.pipeline("text-classification", name, **trust)(texts[0])[0],
    "ours": t.pipeline("intent-slots", name, **trust)(texts),
    "batched": t.pipeline(model=name, **trust)(texts, batch_size=3),
    "tagger": t.pipeline("intent-slots", "org/tagger", **trust)(texts),
    "tags": t.AutoModelForTokenClassification.from_pretrained("org/tagger", **trust).config.id2label[1],
    "dataset": datasets.load_dataset("org/corpus", "sphinx")["test"].to_list(),
}
arguments = t.TrainingArguments("tuning", max_steps=30, learning_rate=0.02, use_cpu=True, save_strategy="no")
example = {key: value[0] for key, value in inputs.items()} | {"labels": models[0].config.label2id["play_music"]}
t.Trainer(models[0], arguments, train_dataset=[example]).train()
models[0].save_pretrained("tuned")
t.AutoTokenizer.from_pretrained(name, **trust).save_pretrained("tuned")
found["tuned"] = t.pipeline("intent-slots", "tuned", **trust)(texts[0])["label"]
print(json.dumps(found))
"""


def rounded(predictions):
    """What a pipeline gives of them."""
    own = ("text", "label", "score", "slots", "truncated")
    return json.loads(
        json.dumps([{key: value for key, value in row.items() if key in own} for row in predictions]),
        parse_float=lambda text: pytest.approx(float(text), abs=1e-4),
    )


def test_push_publishes_nothing_by_surprise(tagger, serve, cli, tmp_path):
    repositories = {"org/public": {}}
    env = os.environ | {
        "HF_ENDPOINT": serve(stand_in_hub(repositories)),
        "HF_TOKEN": "dummy",
        "HF_HUB_OFFLINE": "0",
        "HF_HUB_DISABLE_XET": "1",
    }
    refused = subprocess.run([*COMMAND, "push", tagger, "org/public", "--private"], env=env, capture_output=True)
    assert b"is public" in refused.stderr and not repositories["org/public"]
    python("-m", "embrace_bert", "push", tagger, "org/new", "--private", env=env)
    assert "config.json" in repositories["org/new"]
    shutil.copy(tagger / "config.json", tmp_path)
    assert "hf upload" in cli("push", tmp_path, "org/other", status=2).err


@pytest.fixture
def hub(serve, tmp_path):
    """Its repositories, and a way to run the command against it."""
    repositories = {}
    env = os.environ | {"HF_ENDPOINT": serve(stand_in_hub(repositories)), "HF_HOME": str(tmp_path / "home")}
    env |= {"HF_TOKEN": "dummy", "HF_HUB_OFFLINE": "0", "HF_HUB_DISABLE_XET": "1"}

    def run(*arguments, start=COMMAND):
        return subprocess.run([*start, *arguments], env=env, capture_output=True, text=True).stderr

    return repositories, run


def test_a_push_leaves_no_mixture_and_deletes_only_its_own_files(hub, joint, exported, tmp_path):
    (repositories, run), model = hub, shutil.copytree(joint, tmp_path / "model")
    assert run("push", model, "org/model") == ""
    before = dict(repositories["org/model"])
    assert "would be mixed" in run("push", exported, "org/model") and repositories["org/model"] == before
    manifest = json.loads(before[MANIFEST])
    manifest["files"].append("outdated.py")
    repositories["org/model"] |= {"notes.txt": b"mine", "outdated.py": b"", MANIFEST: json.dumps(manifest).encode()}
    assert run("push", model, "org/model") == ""
    assert repositories["org/model"] == before | {"notes.txt": b"mine"}
    (model / "README.md").write_text("---\nlicense: refuse-this-card\n---\n")
    assert "no such licence" in run("push", model, "org/model")


def test_old_weights_are_downloaded_and_a_gated_model_names_its_terms(hub):
    repositories, run = hub
    repositories["org/old"] = dict.fromkeys(("config.json", "model_args.json", "pytorch_model.bin"), b"{}")
    code = (
        "from perturbation_aug.pretrained import model_folder; (model_folder('org/old') / 'pytorch_model.bin').stat()"
    )
    assert run("-c", code, start=COMMAND[:1]) == ""
    assert "Accept its terms" in run("predict", "org/gated", "hello")


def test_each_failure_gets_its_own_advice():
    def wrapped(cause):
        error = OSError("cannot find the files in the cache")
        error.__cause__ = cause
        return hub_failure(error)

    busy = OSError()
    busy.response = SimpleNamespace(status_code=429)
    assert "too many requests" in wrapped(busy) and "TLS" in wrapped(ssl.SSLError())
    assert "proxy" in wrapped(requests.exceptions.ProxyError()) and "no connection" in wrapped(ConnectionError())
    with pytest.raises(UserError, match="GPU ran out of memory"), loading("model"):
        raise torch.OutOfMemoryError("CUDA out of memory.")


@pytest.mark.parametrize(
    ("data", "kind"), [("données.jsonl", "donnees-jsonl"), ("owner/set", "owner/set"), ("数据", "data")]
)
def test_a_card_has_a_valid_dataset_type_and_no_control_characters(joint, data, kind):
    record = json.loads((joint / "training.json").read_text()) | {"data": data, "labels": {"a\x1b[2J\x00": 1}}
    card = model_card(RunRecord(**record), "name")
    assert ModelCard(card).data.eval_results[0].dataset_type == kind
    assert not re.search("[\x00\x1b]", card)


def test_the_pipeline_takes_min_score_and_top_k_and_refuses_other_keywords(joint):
    run = pipeline("intent-slots", str(joint), trust_remote_code=True)
    plain, ranked = run("call mom"), run(["call mom"], top_k=3)[0]
    assert "ranking" not in plain
    assert ranked["ranking"][0] == {"label": plain["label"], "score": plain["score"]}
    assert ranked["ranking"][0]["score"] > ranked["ranking"][1]["score"] > ranked["ranking"][2]["score"]
    assert sum(each["score"] for each in run("call mom", top_k=None)["ranking"]) == pytest.approx(1)
    assert run("call mom", min_score=1.0) == plain | {"label": None}
    assert run("call mom", min_score=0.1) == plain
    with pytest.raises(TypeError, match="temperature"):
        run("call mom", temperature=0.8)


def test_pushed_models_and_corpora_work_without_our_packages(joint, tagger, serve, tmp_path):
    repositories = {}
    env = os.environ | {
        "HF_ENDPOINT": serve(stand_in_hub(repositories)),
        "HF_TOKEN": "dummy",
        "HF_HUB_OFFLINE": "0",
        "HF_HUB_DISABLE_XET": "1",
        "HF_UPDATE_DOWNLOAD_COUNTS": "0",
        "HF_HOME": str(tmp_path / "cache"),
    }
    heard = {"text": "high", "label": "greet", "reference": "hi"}
    build(
        Corpus(
            "A corpus", "", Repository("a/b", "c", {}), "mit", "MIT", "", {"sphinx": {"test": lambda: iter([heard])}}
        ),
        tmp_path / "corpus",
    )
    shutil.copytree(joint, tmp_path / "model")
    (tmp_path / "model" / "private.csv").write_text("text")
    for folder, repo in ((tmp_path / "model", "ebert-chatbot"), (tagger, "tagger"), (tmp_path / "corpus", "corpus")):
        assert f"org/{repo}" in python("-m", "embrace_bert", "push", folder, f"org/{repo}", env=env)
    assert {name.rpartition(".")[2] for name in repositories["org/ebert-chatbot"]} == {
        "json",
        "py",
        "md",
        "safetensors",
    }

    found = json.loads(python("-c", WITHOUT_US + STRANGER, json.dumps(TEXTS), env=env, cwd=tmp_path).splitlines()[-1])
    wanted = rounded(load(joint).predict(TEXTS))
    assert found["ours"] == wanted == found["batched"]
    assert found["auto"] == [wanted[0]["score"]] * 2
    assert found["stock"] == {"label": wanted[0]["label"], "score": wanted[0]["score"]}
    assert found["tagger"] == rounded(load(tagger).predict(TEXTS)) and found["tags"] == "B-city"
    assert found["dataset"] == [heard | {"label": 0}]
    assert found["tuned"] == load(tmp_path / "tuned").predict(TEXTS[0])["label"] == "play_music" != wanted[0]["label"]

    def ours(*arguments, **changes):
        return subprocess.run([*COMMAND, *arguments], env=env | changes, capture_output=True, text=True, cwd=tmp_path)

    assert "set_alarm" in ours("predict", "org/ebert-chatbot", TEXTS[0]).stdout
    assert "404" in ours("predict", "org/ebert-chatbox", "hi").stderr
    assert "hf auth login" in ours("push", tagger, "org/tagger", HF_TOKEN="wrong").stderr
    unplugged = ours("predict", "org/ebert-chatbot", TEXTS[0], HF_ENDPOINT="http://127.0.0.1:1")
    assert "set_alarm" in unplugged.stdout and unplugged.stderr == ""
    dataset = "import datasets, embrace_bert; datasets.config.USE_PARQUET_EXPORT = False\n"
    dataset += "print(list(embrace_bert.Source('org/corpus:sphinx')))"
    assert python("-c", dataset, env=env, cwd=tmp_path).strip() == str([heard])


def test_the_card_comes_from_the_run_and_its_snippet_works(joint):
    card, record = ModelCard.load(joint / "README.md"), json.loads((joint / "training.json").read_text())
    assert card.data.eval_results[0].metric_value == round(record["validation"]["as_given"]["accuracy"], 4)
    assert all(label in card.text for label in record["labels"])
    for path in (joint / "README.md", joint / "training.json", joint / "config.json", joint / "tokenizer_config.json"):
        assert not any(text in path.read_text() for text in [str(joint.parents[1]), *(row["text"] for row in ROWS)])
    assert "'label'" in python(
        "-c", WITHOUT_US + re.search(r"```python\n(.*?)```", card.text, re.S)[1], cwd=joint.parent
    )


def test_users_words_stay_text_in_the_card(encoder, tmp_path):
    rows = [
        {"text": "![x](http://a) <img src=b>", "label": "<script>|{{ 7*7 }}\n---"},
        {"text": "hello", "label": "greet"},
    ]
    train(rows, tmp_path / "model", encoder=encoder, steps=1, quote_examples=True)
    text = ModelCard.load(tmp_path / "model" / "README.md").text
    assert "hello" in text and not re.search(
        r"<script|<img|!\[|49|\n---", text.partition("## Labels")[2].partition("## Settings")[0]
    )
