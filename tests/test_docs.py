"""Run the code blocks of the docs as they stand, with tiny models cached under the real names."""

import csv
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest
import tones
from conftest import ROOT, needs_espeak, python, write_jsonl
from huggingface_hub.constants import HF_HUB_CACHE
from tiny import ROWS, TEXTS, save_whisper

from benchmarks import tables
from embrace_bert.cli.parser import build_parser
from embrace_bert.demo import SAMPLE
from embrace_bert.hearing.converting import default_for
from embrace_bert.training import fine_tuning
from embrace_bert.training.curriculum import Counts
from embrace_bert.training.recipe import DEFAULT_ENCODER, MULTILINGUAL_ENCODER
from scripts import reference

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
# These need an installer, a Hub, hours or several GPUs. test_hub, test_serving, test_scale and
# home_assistant/end_to_end.py run their like.
NOT_RUN = (
    "make ",
    "pip ",
    "embrace-bert push",
    "curl ",
    "embrace-bert serve",
    "embrace-bert train home-assistant",
    "embrace-bert export agent",
    "python examples/",
    "python -m ",
    ".venv",
    "accelerate launch --multi_gpu",
)


@pytest.fixture(scope="module")
def project(tmp_path_factory, encoder, bart, joint):
    for name, folder in (
        (DEFAULT_ENCODER, encoder),
        (MULTILINGUAL_ENCODER, encoder),
        ("facebook/bart-base", bart),
        (default_for("en"), save_whisper(tmp_path_factory.mktemp("whisper"), positions=448)),
        ("openai/whisper-tiny", save_whisper(tmp_path_factory.mktemp("whisper"))),
    ):
        cached = Path(HF_HUB_CACHE) / f"models--{name.replace('/', '--')}"
        shutil.copytree(folder, cached / "snapshots" / ("a" * 40))
        (cached / "refs").mkdir()
        (cached / "refs" / "main").write_text("a" * 40)
    folder = tmp_path_factory.mktemp("project")
    for name, rows in (("examples.csv", ROWS[::8]), ("test.csv", ROWS[3::110])):
        with (folder / name).open("w", newline="") as file:
            csv.writer(file).writerows([("text", "intent"), *((row["text"], row["label"]) for row in rows)])
    write_jsonl(folder / "examples.jsonl", [ROWS[0] | {"text": "Will it rain?", "slots": []}, *ROWS[::8]])
    (folder / "logs.jsonl").write_text("".join((SAMPLE / "test.jsonl").read_text().splitlines(keepends=True)[::10]))
    (folder / "calls.txt").write_text("\n".join(TEXTS))
    shutil.copytree(joint, folder / "my-model")
    (folder / "values.yaml").write_text("time: time\nperson: [Mom, David]\n")
    (folder / "call.wav").write_bytes(tones.as_file(700))
    (folder / "calls.csv").write_text("audio,intent\ncall.wav,make_call\n")
    (folder / "examples").symlink_to(ROOT / "examples")
    return folder


@needs_espeak
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_code_block_runs(page, project, cli, tmp_path, monkeypatch):
    if "embrace-bert corpus" in page.read_text() and not os.environ.get("EMBRACE_BERT_MIRROR"):
        pytest.skip("EMBRACE_BERT_MIRROR is not set")
    monkeypatch.chdir(shutil.copytree(project, tmp_path / "project", symlinks=True))
    monkeypatch.setattr(fine_tuning, "counts_of", lambda plan: Counts(320, 0, 0, 0, 0))  # 20 steps
    names = {"__name__": "docs"}
    monkeypatch.setitem(sys.modules, "docs", type(sys)("docs"))
    for block, name in re.findall(r"```yaml\n(# (\S+)\n.*?)```", page.read_text(), re.S):
        Path(name).write_text(block)
    for language, block in re.findall(r"```(sh|python)\n(.*?)```", page.read_text(), re.S):
        if language == "python":
            exec(block, names)
            continue
        for line in block.replace("\\\n", "").splitlines():
            program, *arguments = shlex.split(line, comments=True)
            if program == "embrace-bert":
                build_parser().parse_args(arguments)
            if line.startswith("accelerate launch examples/"):
                assert "Validation" in python("-m", "accelerate.commands.launch", *arguments[1:])
            elif not line.startswith(NOT_RUN):
                assert program == "embrace-bert" and cli(*arguments).out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_tables_match_the_results(page):
    prose = re.sub(r"`[^`\n]*`", "code", page.read_text())
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            assert anchor in [
                re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
                for title in re.findall(r"(?m)^#+ (.*)", linked.read_text())
            ]
    assert tables.filled(page.read_text()) == page.read_text()


def test_the_reference_matches_the_code():
    assert reference.PAGE.read_text() == reference.page(), "run: python -m scripts.reference"
