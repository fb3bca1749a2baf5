"""Training on two real processes, and going on after a kill."""

import json
import os
import socket
import subprocess
import time

from conftest import COMMAND, ROOT, python, write_jsonl
from tiny import ROWS

from embrace_bert import load
from embrace_bert.metrics.scoring import score


def test_the_example_trains_on_two_processes(encoder, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    out = python(
        *(
            "-m",
            "accelerate.commands.launch",
            "--multi_gpu",
            "--num_processes",
            2,
            "--main_process_ip",
            "127.0.0.1",
            "--main_process_port",
            port,
        ),
        *(
            ROOT / "examples" / "train.py",
            "--data",
            write_jsonl(tmp_path / "in.jsonl", ROWS),
            "--output_dir",
            tmp_path / "model",
            "--encoder",
            encoder,
        ),
        *("--use_cpu", "--num_train_epochs", 20, "--learning_rate", 5e-3, "--gradient_checkpointing"),
        env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"},
    )
    settings = json.loads((tmp_path / "model" / "training.json").read_text())["settings"]
    assert "on 2 process" in out
    assert (settings["processes"], settings["steps"], settings["batch_size"]) == (2, 135, 16)
    assert score(ROWS, load(tmp_path / "model").predict(ROWS))["slot_f1"] > 0.6
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "model"]


def test_a_killed_run_resumes_and_gives_the_same_model(cli, encoder, tmp_path):
    arguments = [
        "train",
        str(write_jsonl(tmp_path / "in.jsonl", ROWS)),
        "--encoder",
        encoder,
        "--steps",
        "450",
        "--batch-size",
        "4",
        "--no-validate",
        "-o",
    ]
    with subprocess.Popen([*COMMAND, *arguments, tmp_path / "killed"]) as process:
        state = tmp_path / "killed.partial" / "checkpoint-200" / "seal.json"
        while process.poll() is None and not (state.exists() and state.stat().st_size):
            time.sleep(0.01)
        process.kill()
    assert not (tmp_path / "killed").exists()
    assert "Resuming" in cli(*arguments, tmp_path / "killed").err
    cli(*arguments, tmp_path / "whole")
    assert load(tmp_path / "killed").predict(ROWS[:9]) == load(tmp_path / "whole").predict(ROWS[:9])
    assert not (tmp_path / "killed.partial").exists()
