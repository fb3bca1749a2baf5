"""Speed beside the peers, as ratios from one run. Start it on a quiet machine.

python -m venv .venv-peers && .venv-peers/bin/pip install -r benchmarks/peers.txt
python -m benchmarks.speed --peers .venv-peers/bin/python
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from transformers import AutoModelForSeq2SeqLM, pipeline

from benchmarks import serving_speed, training_speed
from benchmarks.store import WORK, Store
from dataset_scripts.formats import write_rows
from embrace_bert import Source, export, load, train
from embrace_bert.demo import SAMPLE
from embrace_bert.metrics.scoring import score
from embrace_bert.training.recipe import DEFAULT_ENCODER
from perturbation_aug.pretrained import model_folder
from perturbation_aug.pssat import infilling
from perturbation_aug.pssat.masking import draw_masks, kept_parts, masked_text
from perturbation_aug.pssat.transform import DEFAULT_CHECKPOINT
from perturbation_aug.transform import generator

FOLDER = WORK / "speed"
MODEL, INT8 = FOLDER / "model", FOLDER / "int8"
PASSES = 5  # one pass over the latency rows is short enough for a busy moment to decide it
# A child's peak memory starts from its parent's, so a small process stands between us and the command.
_WATCH = (
    "import resource, subprocess, sys, time; start = time.perf_counter(); "
    "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL); "
    "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)
_NOISE = (
    "import sys, time; from embrace_bert import Source, augment; rows = list(Source('snips-slots')); "
    "start = time.perf_counter(); count = sum(1 for _ in augment(rows, sys.argv[1])); "
    "print(count / (time.perf_counter() - start))"
)


def seconds(work: Callable[..., Any], *arguments: Any, **keywords: Any) -> float:
    start = time.perf_counter()
    work(*arguments, **keywords)
    return time.perf_counter() - start


def command(*arguments: Any) -> list[float]:
    """The seconds and the peak memory of one of our commands."""
    return list(
        map(
            float,
            subprocess.check_output(
                [sys.executable, "-c", _WATCH, sys.executable, "-m", "embrace_bert", *map(str, arguments)]
            ).split(),
        )
    )


def peer(python: str, name: str, job: dict[str, Any]) -> dict[str, Any]:
    (FOLDER / "job.json").write_text(json.dumps(job))
    environment = {name: value for name, value in os.environ.items() if not name.endswith("_VERBOSITY")}
    subprocess.run(
        [python, Path(__file__).with_name("peers.py"), name, FOLDER / "job.json"],
        check=True,
        stdout=subprocess.DEVNULL,
        env=environment,
    )
    return json.loads((FOLDER / "job.json").read_text())


def sample(count: int, corpus: str = "snips-slots") -> Path:
    write_rows(islice(cycle(Source(corpus)), count), FOLDER / f"{count}.jsonl")
    return FOLDER / f"{count}.jsonl"


def serving(python: str) -> dict[str, Any]:
    rows, heard = list(Source("chatbot")), list(Source("chatbot:sphinx:test"))
    result: dict[str, Any] = {"train_seconds": seconds(train, rows, MODEL)}
    job = {"encoder": DEFAULT_ENCODER, "train": rows, "test": heard * PASSES}
    result["setfit"] = peer(python, "setfit", job)
    export(MODEL, INT8, int8=True)
    tests = [row for config in ("clean", "witai", "sphinx") for row in Source(f"chatbot:{config}:test")]
    for name, folder in (("checkpoint", MODEL), ("int8", INT8)):
        model = load(folder)
        result[name] = {
            "sphinx": score(heard, model.answer(heard))["accuracy"],
            "all_tests": score(tests, model.answer(tests))["accuracy"],
        }
    answers = {"int8_latency": model.predict, "pipeline_latency": pipeline("text-classification", training_speed.BASE)}
    times = defaultdict(list)
    for _ in range(PASSES):
        for name, answer in answers.items():
            times[name] += [seconds(answer, row["text"]) for row in heard]
    result |= {name: 1000 * statistics.median(taken) for name, taken in times.items()}
    result["setfit"]["latency"] *= 1000
    return result


def files() -> dict[str, Any]:
    """Rows a second leave the start out."""
    result, large = {}, sample(6000)
    for name, folder in (("checkpoint", MODEL), ("int8", INT8)):
        start = min(command("predict", folder, "hello")[0] for _ in range(2))
        result[name] = {"start": start, "rate": 6000 / (command("predict", folder, "--input", large)[0] - start)}
    return result


def noise(python: str) -> dict[str, Any]:
    """Ours include loading the dictionary. As on nlpaug's side, a fresh process makes the rows and keeps none."""
    rows = list(Source("snips-slots"))
    result = {
        name: float(subprocess.check_output([sys.executable, "-c", _NOISE, name])) for name in ("typing", "voice")
    }
    return result | {"nlpaug": peer(python, "nlpaug", {"texts": [row["text"] for row in rows]})}


def growth() -> dict[str, Any]:
    commands = {
        "augment": (4000, lambda data: ("augment", data, "-o", FOLDER / "out.jsonl")),
        "predict": (1500, lambda data: ("predict", INT8, "--input", data)),
        "convert": (50_000, lambda data: ("convert", data, "-o", FOLDER / "out.csv")),
        "check": (50_000, lambda data: ("check", data)),
    }
    result = {}
    for name, (count, arguments) in commands.items():
        small, large = (command(*arguments(sample(rows))) for rows in (count, 10 * count))
        result[name] = {"rows": count, "time": large[0] / small[0], "memory": large[1] / small[1]}
    return result


def generation() -> dict[str, Any]:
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


def demo_export() -> Path:
    """A model with slots, lists and typed values, as an application would serve."""
    if not (FOLDER / "demo-int8").exists():
        train(SAMPLE / "train.jsonl", FOLDER / "demo", values=SAMPLE / "values.json")
        export(FOLDER / "demo", FOLDER / "demo-int8", int8=True)
    return FOLDER / "demo-int8"


def main() -> None:
    parts: dict[str, Callable[[], dict[str, Any]]] = {
        "noise": lambda: noise(given.peers),
        "serving": lambda: serving(given.peers),
        "server": lambda: serving_speed.server(demo_export(), [row["text"] for row in Source(SAMPLE / "test.jsonl")]),
        "lists": lambda: serving_speed.long_list(demo_export(), "person"),
        "files": files,
        "training": lambda: training_speed.ours() | {"paper": training_speed.papers()},
        "generation": generation,
        "growth": growth,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help="files and growth need the model of serving")
    parser.add_argument("--peers", required=True, help="the python of the peers' environment")
    given = parser.parse_args()
    FOLDER.mkdir(parents=True, exist_ok=True)
    for name in given.parts:
        Store("speed").once(name, {"cores": os.cpu_count()}, parts[name])


if __name__ == "__main__":
    main()
