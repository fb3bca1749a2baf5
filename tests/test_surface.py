"""What a release offers is a promise. Add to these lists freely, but never remove or rename."""

import inspect
import re
import shutil
import zipfile

from conftest import ROOT, python
from keywords import keyword_model

import embrace_bert
import perturbation_aug
from embrace_bert.cli.parser import build_parser
from embrace_bert.inference.predictor import Predictor
from embrace_bert.server.bodies import Changes, Question
from embrace_bert.server.routes import build_app
from embrace_bert.server.service import Service
from embrace_bert.training.recipe import Recipe
from perturbation_aug.transform import Transform

READING = "--config --split --text-column --label-column --encoding --markup"
FLAGS = {
    "demo": "-o --output --encoder --steps",
    "train": f"{READING} -o --output --seed --noise --encoder --variant --steps --batch-size --learning-rate "
    "--max-tokens --no-validate --bilstm --noise-aware --noise-aware-weight --quote-examples --checkpoint --no-filter "
    "--values --device --language --out-of-scope-label --custom-sentences --effort",
    "predict": f"{READING} --input --json --explain --min-score --values --now --context --conversation "
    "--audio --recogniser",
    "evaluate": f"{READING} --seed --baseline --train --noise --transcripts --html --json --fail-under --values "
    "--now --min-score --mistakes --fail-over --recogniser",
    "augment": f"{READING} -o --output --seed --noise --copies --num-proc --checkpoint --no-filter --encoder "
    "--language",
    "check": f"{READING} --test --json --values --language",
    "convert": f"{READING} -o --output --tags --drop --values --values-output",
    "serve": "--host --port --wyoming-port --token --no-auth --log-utterances --values --home-assistant --recogniser",
    "corpus": "-o --output",
    "transcribe": f"{READING} -o --output --seed --speaker --recogniser --voice --num-proc --language --nbest",
    "fit-noise": f"{READING} -o --output",
    "pretrain": f"{READING} -o --output --seed --base --steps --learning-rate",
    "export": f"{READING} -o --output --int8 --data",
    "push": "--private",
}
SIGNATURES = {
    "train": "data output settings",
    "load": "model values recogniser",
    "evaluate": "model data baseline train noise transcripts html seed values now min_score mistakes recogniser",
    "augment": "data noise copies seed num_proc checkpoint filter encoder language",
    "transcribe": "data output speaker recogniser voices num_proc seed language nbest",
    "export": "model output int8 data",
    "metric_path": "name",
    "read_value": "words type language now",
    "Source": "data config split text_column label_column encoding markup",
    "TrainingJob": "data output settings",
    "Augment": "noise pool language settings",
    "Pssat": "checkpoint strategies pool settings",
    "ConsistencyFilter": "tagger originals",
}
ROUTES = {
    "POST /predict",
    "PUT /values",
    "PATCH /values",
    "POST /model/parse",
    "GET /version",
    "GET /status",
    "GET /health",
}
FIELDS = "text label score slots truncated commands declined why context"
CLASSES = {
    "EmbraceBertConfig",
    "EmbraceBertForSequenceClassification",
    "SlotTaggerConfig",
    "SlotTaggerForTokenClassification",
    "UserError",
}


def parameters(function):
    return " ".join(inspect.signature(function).parameters)


def test_the_flags():
    commands = build_parser()._subparsers._group_actions[0].choices
    found = {
        name: set(re.findall(r"(?m)(?:^  |, )(--?[\w-]+)", parser.format_help())) - {"-h", "--help"}
        for name, parser in commands.items()
    }
    assert found == {name: set(flags.split()) for name, flags in FLAGS.items()}


def test_the_names_and_their_signatures():
    offered = {name: getattr(package, name) for package in (embrace_bert, perturbation_aug) for name in package.__all__}
    assert offered.keys() == SIGNATURES.keys() | CLASSES
    assert {name: parameters(offered[name]) for name in SIGNATURES} == SIGNATURES
    assert parameters(Predictor.predict) == "self inputs min_score values now"
    assert parameters(Transform) == "copies seed id_column tag_names"
    assert parameters(Recipe) == (
        "noise encoder variant seed steps batch_size learning_rate max_tokens validate bilstm noise_aware "
        "noise_aware_weight checkpoint filter quote_examples values device language "
        "out_of_scope_label custom_sentences effort"
    )


def test_the_routes_and_what_they_take():
    described = build_app(Service(keyword_model()), "model", None).openapi()
    assert {f"{method.upper()} {path}" for path, methods in described["paths"].items() for method in methods} == ROUTES
    assert " ".join(Question.model_fields) == "text nbest audio context rows min_score now values"
    assert " ".join(Changes.model_fields) == "add remove"


def test_the_fields_of_a_prediction():
    model = keyword_model()
    acted, asked = model.predict(["turn on the lamp", "turn on"])
    assert acted.keys() == set(FIELDS.split()) and asked.keys() == {*acted, "question"}
    assert asked["why"].keys() == {"check", "start", "end", "message"} and asked["question"].keys() == {"slot", "text"}
    assert asked["context"].keys() == {"asked", "label", "embrace_bert"}
    (command,) = acted["commands"]
    assert command.keys() == {"label", "score", "slots"}
    assert command["slots"][0].keys() == {"name", "start", "end", "value", "score", "resolved"}


def test_the_edits_are_where_released_docs_imported_them():
    from perturbation_aug.utterance import Delete, Insert, Punctuate, Replace, Slot, Utterance, Word

    said = Utterance("um call mom", (Slot("person", 8, 11),))
    um, call, mom = said.words
    heard = said.apply([Delete(um), Insert(call, "do"), Replace(mom, "mum"), Punctuate(mom, ".")])
    assert heard == Utterance("do call mum.", (Slot("person", 8, 11),)) and isinstance(um, Word)


def test_the_wheel_holds_every_file_of_the_packages(tmp_path):
    packages = ("embrace_bert", "dataset_scripts", "perturbation_aug", "embrace_core")
    for name in packages:
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    files = {path.relative_to(tmp_path).as_posix() for name in packages for path in (tmp_path / name).rglob("*.*")}
    python("-m", "build", "--wheel", "--no-isolation", cwd=tmp_path)
    with zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))) as wheel:
        assert files <= set(wheel.namelist())


def test_the_light_install_has_the_bounds_of_the_full_one():
    full = {line.strip() for line in (ROOT / "setup.cfg").read_text().splitlines()}
    light = {line for line in (ROOT / "requirements-light.txt").read_text().splitlines() if not line.startswith("#")}
    assert light and not light - full
