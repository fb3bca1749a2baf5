"""Each accident gets one message, and loses nothing that the user had."""

import errno
import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import COMMAND, write_jsonl
from tiny import ROWS


@pytest.fixture
def data(tmp_path):
    return write_jsonl(tmp_path / "in.jsonl", ROWS)


def files(folder):
    return {str(path): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("command", ["augment", "train", "pretrain"])
def test_ctrl_c(command, data, encoder, bart, tmp_path):
    (tmp_path / "out.jsonl").write_text("old")
    before = files(tmp_path)
    flags, sign = {
        "augment": (["-o", "out.jsonl", "--copies", "200"], ".out.jsonl.*/out.jsonl"),
        "train": (["-o", "model", "--encoder", encoder, "--steps", "190"], "model.partial/job.txt"),
        "pretrain": (["-o", "model", "--base", bart, "--steps", "190"], "model.partial/*/job.txt"),
    }[command]
    with subprocess.Popen(
        [*COMMAND, command, data, *flags],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not any(tmp_path.glob(sign)):
            time.sleep(0.05)
        time.sleep(0.1)
        process.send_signal(signal.SIGINT)
        message = process.stderr.read().strip()
    assert process.returncode == 130 and message.startswith("Interrupted") and "\n" not in message
    assert files(tmp_path) == before


@pytest.mark.parametrize("command", ["convert", "train"])
def test_a_full_disk(command, data, encoder, joint, tmp_path):
    (tmp_path / "out.csv").write_text("old")
    shutil.copytree(joint, tmp_path / "model")
    before = files(tmp_path)
    flags = ["-o", "out.csv"] if command == "convert" else ["-o", "model", "--encoder", encoder, "--steps", "2"]
    result = subprocess.run(
        [*COMMAND, command, data, *flags],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)),
    )
    assert (
        result.returncode == 2
        and result.stderr.startswith("error: the disk is full")
        and result.stderr.count("\n") == 2
    )
    assert files(tmp_path) == before


def test_a_read_only_folder_is_found_before_the_work(cli, data, tmp_path, monkeypatch):
    def refuse(*arguments, **options):  # permissions do not stop root, whom CI runs as
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(Path, "mkdir", refuse)
    assert "Permission denied" in cli("train", data, "-o", tmp_path / "model", "--encoder", "not/reached", status=2).err


@pytest.mark.parametrize("command", ["convert", "augment", "transcribe", "fit-noise", "train"])
def test_an_output_that_is_the_input(command, cli, data, tmp_path):
    (tmp_path / "link.jsonl").symlink_to(data)
    before = files(tmp_path)
    assert "both the input and the output" in cli(command, data, "-o", tmp_path / "link.jsonl", status=2).err
    assert files(tmp_path) == before


def test_an_output_that_is_a_split_of_the_input(cli, tmp_path):
    split = write_jsonl(tmp_path / "train.jsonl", ROWS)
    assert "both the input and the output" in cli("augment", tmp_path, "-o", split, status=2).err


def test_train_never_replaces_a_folder_that_it_did_not_write(cli, data, encoder):
    assert "not a checkpoint" in cli("train", data, "-o", encoder, status=2).err


@pytest.mark.parametrize("name", ["model.safetensors", "config.json", "tokenizer.json"])
def test_a_cut_off_checkpoint(name, cli, joint, tmp_path):
    shutil.copytree(joint, tmp_path / "model")
    os.truncate(tmp_path / "model" / name, 300)
    assert "cut off" in cli("predict", tmp_path / "model", "hi", status=2).err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["predict", "./no-such-folder", "hi"], "no model folder"),
        (["train", "DATA", "-o", "model", "--encoder", "org/not-cached"], "cannot be reached"),
        (["train", "DATA", "-o", "model", "--variant", "ebert+prog"], 'Did you mean "ebert+proj"'),
        (["augment", "DATA", "-o", "a.csv", "--noise", "vioce"], 'Did you mean "voice"'),
        (["augment", "DATA", "-o", "a.docx"], ".jsonl"),
        (["augment", "DATA", "-o", "a.csv", "--copies", "0"], "at least 1"),
        (["check", "missing.csv"], "does not exist"),
        (["check", "DATA", "--jsno"], "--help"),
    ],
)
def test_mistyped_names(arguments, words, cli, data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert words in cli(*(data if argument == "DATA" else argument for argument in arguments), status=2).err
    assert list(tmp_path.iterdir()) == [data]
