"""Two runs at once, damaged checkpoints, and processes that are killed."""

import os
import subprocess
import sys
import time

import psutil
import pytest
from conftest import COMMAND, write_jsonl
from tiny import ROWS
from transformers import TrainerState, TrainingArguments

from dataset_scripts.outputs import whole_file, whole_folder
from embrace_bert.training import resuming

HOLD = """
import sys
from pathlib import Path
from dataset_scripts.locking import only_writer
with only_writer(Path(sys.argv[1])):
    print(flush=True)
    input()
"""


def until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


@pytest.mark.parametrize("command", ["train", "pretrain", "transcribe"])
def test_a_second_run_on_one_output_is_refused(command, cli, bart, tmp_path):
    data, output = write_jsonl(tmp_path / "in.jsonl", ROWS), tmp_path / "out.jsonl"
    flags = {"pretrain": ["--base", bart], "transcribe": ["--speaker", "builtins:str", "--recogniser", "builtins:str"]}
    with subprocess.Popen([sys.executable, "-c", HOLD, output], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as first:
        first.stdout.readline()
        assert "another run is writing" in cli(command, data, "-o", output, *flags.get(command, ()), status=2).err
        first.communicate(b"\n")
    assert os.listdir(tmp_path) == ["in.jsonl"]


def saved(folder, job, steps):
    resuming.prepare(folder, "job")
    for step in steps:
        (folder / f"checkpoint-{step}").mkdir()
        for name in ("optimizer.pt", "model.safetensors"):
            (folder / f"checkpoint-{step}" / name).write_bytes(b"weights")
        resuming.Seal(job).on_save(TrainingArguments(str(folder), use_cpu=True), TrainerState(global_step=step), None)


def left(folder, job="job"):
    resuming.prepare(folder, job)
    return [path.name for path in resuming.checkpoints(folder)]


def test_a_damaged_checkpoint_gives_way_to_the_one_before(tmp_path, caplog):
    saved(tmp_path, "job", (800, 1000))
    assert left(tmp_path) == ["checkpoint-1000", "checkpoint-800"] and not caplog.text
    (tmp_path / "checkpoint-1000" / "optimizer.pt").write_bytes(b"wei")
    assert left(tmp_path) == ["checkpoint-800"] and "the one before" in caplog.text
    (tmp_path / "checkpoint-800" / "model.safetensors").write_bytes(b"Weights")
    assert left(tmp_path) == [] and "Starting again" in caplog.text


def test_another_jobs_checkpoints_are_not_used_nor_deleted_in_silence(tmp_path, caplog):
    saved(tmp_path, "another", (200,))
    assert left(tmp_path) == []
    saved(tmp_path, "job", (200,))
    assert left(tmp_path, "changed") == [] and "other data or settings" in caplog.text


@pytest.mark.parametrize("victim", ["parent", "worker"])
def test_a_kill_leaves_no_worker_no_traceback_and_no_lasting_scratch(victim, cli, tmp_path):
    data, output = write_jsonl(tmp_path / "in.jsonl", ROWS), tmp_path / "out.jsonl"
    command = [*COMMAND, "augment", data, "-o", output, "--num-proc", "2", "--copies", "300", "--noise", "typing"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        until(lambda: any(path.stat().st_size for path in tmp_path.glob(".*.scratch/*")))
        workers = [each for each in psutil.Process(process.pid).children() if "spawn_main" in str(each.cmdline())]
        (process if victim == "parent" else workers[0]).kill()
        said = process.communicate(timeout=60)[1]  # which ends only when no worker holds the pipe
    assert len(workers) == 2 and "Traceback" not in said
    assert victim == "parent" or (process.returncode == 2 and "worker process died" in said)
    cli("convert", data, "-o", output)
    assert sorted(os.listdir(tmp_path)) == ["in.jsonl", "out.jsonl"]


DIES_WHILE_IT_ANSWERS = """
import os, signal, threading
from embrace_bert.workflows.parallel import in_chunks

def die():
    os.kill(os.getppid(), signal.SIGCONT)
    os.kill(os.getpid(), signal.SIGKILL)

def work(rows, indices):
    if indices[0]:
        threading.Event().wait()
    os.kill(os.getppid(), signal.SIGSTOP)  # so that it reads nothing yet
    threading.Timer(2, die).start()
    return [{"text": "a" * 50_000_000}]

if __name__ == "__main__":
    list(in_chunks(work, [{}] * 9, 1, 2))
"""


def test_a_worker_that_dies_while_it_answers_is_reported(tmp_path):
    (script := tmp_path / "script.py").write_text(DIES_WHILE_IT_ANSWERS)
    ended = subprocess.run([COMMAND[0], script], capture_output=True, text=True, timeout=60)
    assert "worker process died" in ended.stderr


def test_a_scratch_folder_in_use_is_not_cleared(tmp_path):
    with whole_file(tmp_path / "a") as first:
        first.write_text("first")
        with whole_file(tmp_path / "a") as second:
            second.write_text("second")
    assert (tmp_path / "a").read_text() == "first"


def test_an_output_that_a_kill_left_in_the_scratch_folder_comes_back(tmp_path):
    with whole_folder(tmp_path / "model", "checkpoint") as folder:
        (folder / "weights").write_text("old")
    (tmp_path / "model" / "notes").write_text("mine")
    (tmp_path / ".model.0123abcd.scratch" / "old").mkdir(parents=True)
    (tmp_path / "model").rename(tmp_path / ".model.0123abcd.scratch" / "old" / "model")
    with whole_folder(tmp_path / "model", "checkpoint") as folder:
        (folder / "weights").write_text("new")
    assert os.listdir(tmp_path) == ["model"] and (tmp_path / "model" / "notes").read_text() == "mine"
