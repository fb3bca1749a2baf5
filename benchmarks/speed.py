"""The speed of the command line, the server, noise and generation, each beside a peer. Start it on a quiet machine.

    python -m benchmarks.speed --peers .venv-peers/bin/python [PART ...]

The server has all cores, and each other part has one.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any

from transformers import AutoModelForSeq2SeqLM

from benchmarks import serving_speed, training_speed
from benchmarks.growth import growth
from benchmarks.processes import cost_of, cost_of_command, environment, on_one_core, peer, warm_up
from benchmarks.store import WORK, Result, Store
from dataset_scripts.formats import write_rows
from embrace_bert import Source, export, load, train
from embrace_bert.demo import SAMPLE
from embrace_bert.metrics.scoring import score
from perturbation_aug.pretrained import model_folder
from perturbation_aug.pssat import infilling
from perturbation_aug.pssat.masking import draw_masks, kept_parts, masked_text
from perturbation_aug.pssat.transform import DEFAULT_CHECKPOINT
from perturbation_aug.transform import generator

FOLDER = WORK.resolve() / "speed"
# One with intents alone, and one with slots, lists and typed values.
MODELS = {"chatbot": ("chatbot", None), "demo": (SAMPLE / "train.jsonl", SAMPLE / "values.json")}
STARTS, FILE_ROWS = 21, 6000
_NOISE = (
    "import sys, time; from embrace_bert import Source, augment; rows = list(Source('snips-slots')); "
    "start = time.perf_counter(); count = sum(1 for _ in augment(rows, sys.argv[1])); "
    "print(count / (time.perf_counter() - start))"
)


def seconds(work: Callable[..., Any], *arguments: Any) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def int8(name: str) -> Path:
    """Its checkpoint is `FOLDER / name`. Both are made if they are missing."""
    if not (exported := FOLDER / f"{name}-int8").exists():
        data, values = MODELS[name]
        train(data, FOLDER / name, values=values)
        export(FOLDER / name, exported, int8=True)
    return exported


def start() -> Result:
    """The median milliseconds of programs that take turns."""
    texts = {"chatbot": "When is the next train to the airport?", "demo": next(iter(Source(MODELS["demo"][0])))["text"]}
    programs = {name: ("-m", "embrace_bert", "predict", int8(name), text) for name, text in texts.items()}
    programs["imports"] = ("-c", "import onnxruntime, tokenizers")
    rounds = [{name: cost_of(*program).seconds for name, program in programs.items()} for _ in range(STARTS)]
    return {name: 1000 * statistics.median(each[name] for each in rounds) for name in programs}


def files() -> Result:
    """Rows a second leave the start out."""
    write_rows(islice(Source("snips-slots"), FILE_ROWS), large := FOLDER / "rows.jsonl")
    tests = [row for config in ("clean", "witai", "sphinx") for row in Source(f"chatbot:{config}:test")]
    found = {}
    for name, folder in (("int8", int8("chatbot")), ("checkpoint", FOLDER / "chatbot")):
        first = min(cost_of_command("predict", folder, "hello").seconds for _ in range(2))
        rate = FILE_ROWS / (cost_of_command("predict", folder, "--input", large).seconds - first)
        found[name] = {"start": first, "rate": rate, "accuracy": score(tests, load(folder).answer(tests))["accuracy"]}
    return found


def noise(python: str) -> Result:
    """Ours include loading the dictionary. As on nlpaug's side, a fresh process makes the rows and keeps none."""
    found = {
        name: float(subprocess.check_output([sys.executable, "-c", _NOISE, name], env=environment()))
        for name in ("typing", "voice")
    }
    return found | {"nlpaug": peer(python, "nlpaug", {"texts": [row["text"] for row in Source("snips-slots")]})}


def generation() -> Result:
    """The same masked rows, model and top-k sampling on both sides. `generate` gets them sorted, in two batches."""
    model, requests = infilling.Infiller(model_folder(DEFAULT_CHECKPOINT)), []
    for number, row in enumerate(islice(Source("raddle"), 96)):
        words, rng = row["text"].split(), generator(0, number, 0)
        masks = draw_masks([True] * len(words), "context", rng)
        requests.append(infilling.Request(kept_parts(words, masks), [len(mask) + 4 for mask in masks], rng))
    texts = sorted((masked_text(request.parts, model.tokenizer.mask_token) for request in requests), key=len)
    stock = AutoModelForSeq2SeqLM.from_pretrained(model_folder(DEFAULT_CHECKPOINT)).to(model.device)

    def plain() -> None:
        for start in range(0, len(texts), 48):
            inputs = model.tokenizer(texts[start : start + 48], padding=True, return_tensors="pt").to(model.device)
            limit = inputs["input_ids"].shape[1] + 12
            stock.generate(
                **inputs,
                do_sample=True,
                top_k=infilling.TOP_K,
                num_beams=1,
                no_repeat_ngram_size=0,
                max_new_tokens=limit,
            )

    return {"ours": len(texts) / seconds(model.fill, requests), "generate": len(texts) / seconds(plain)}


def main() -> None:
    parts: dict[str, Callable[[], Result]] = {
        "server": lambda: serving_speed.server(int8("demo"), [row["text"] for row in Source(SAMPLE / "test.jsonl")]),
        "lists": lambda: serving_speed.long_list(int8("demo"), "person"),
        "start": start,
        "files": files,
        "noise": lambda: noise(given.peers),
        "training": lambda: training_speed.ours() | {"paper": training_speed.papers()},
        "generation": generation,
        "growth": lambda: growth(int8("demo"), FOLDER),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--peers", required=True, help="the python of the peers' environment")
    given = parser.parse_args()
    FOLDER.mkdir(parents=True, exist_ok=True)
    warm_up()
    for name in sorted(given.parts, key=lambda name: name != "server"):
        if name != "server":
            on_one_core()
        Store("speed").once(name, {"cores": len(os.sched_getaffinity(0))}, parts[name])


if __name__ == "__main__":
    main()
