"""The peers' side of the speed benchmark. It runs in their own environment, and imports nothing of ours."""

import json
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any


def setfit(job: dict[str, Any]) -> dict[str, Any]:
    import setfit
    from datasets import Dataset

    with tempfile.TemporaryDirectory() as scratch:
        start = time.perf_counter()
        model = setfit.SetFitModel.from_pretrained(job["encoder"])
        arguments = setfit.TrainingArguments(output_dir=scratch, report_to="none")
        setfit.Trainer(model, arguments, train_dataset=Dataset.from_list(job["train"])).train()
        seconds = time.perf_counter() - start
    answers, times = [], []
    for row in job["test"]:
        start = time.perf_counter()
        answers.append(model.predict([row["text"]])[0] == row["label"])
        times.append(time.perf_counter() - start)
    return {
        "version": setfit.__version__,
        "seconds": seconds,
        "latency": statistics.median(times),
        "accuracy": float(sum(answers) / len(answers)),
    }


def nlpaug(job: dict[str, Any]) -> dict[str, Any]:
    import nlpaug
    from nlpaug.augmenter.char import KeyboardAug

    augmenter, start = KeyboardAug(), time.perf_counter()
    for text in job["texts"]:
        augmenter.augment(text)
    return {"version": nlpaug.__version__, "rate": len(job["texts"]) / (time.perf_counter() - start)}


if __name__ == "__main__":
    path = Path(sys.argv[2])
    path.write_text(json.dumps({"setfit": setfit, "nlpaug": nlpaug}[sys.argv[1]](json.loads(path.read_text()))))
