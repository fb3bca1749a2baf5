"""The peers' side of the benchmarks. It runs in their own environment, and imports nothing of ours."""

import json
import math
import sys
import tempfile
import time
from pathlib import Path
from typing import Any


def setfit(job: dict[str, Any]) -> dict[str, Any]:
    """With `pairs` for each row, or else with all pairs, as is its default. Also gives how many steps those take."""
    start = time.perf_counter()  # ours too counts its imports and its saving
    import setfit
    from datasets import Dataset
    from setfit.sampler import ContrastiveDataset

    rows = Dataset.from_list(job["train"])
    with tempfile.TemporaryDirectory() as scratch:
        model = setfit.SetFitModel.from_pretrained(job["encoder"])
        arguments = setfit.TrainingArguments(output_dir=scratch, report_to="none", num_iterations=job["pairs"])
        trainer = setfit.Trainer(model, arguments, train_dataset=rows)
        trainer.train()
        model.save_pretrained(job["model"])
        seconds = time.perf_counter() - start
    state = trainer.st_trainer.state
    all_pairs = ContrastiveDataset(list(rows["text"]), list(rows["label"]), multilabel=False)
    return {
        "version": setfit.__version__,
        "seconds": seconds,
        "steps": state.global_step,
        "seconds_in_steps": state.log_history[-1]["train_runtime"],
        "default_steps": math.ceil(len(all_pairs) / arguments.embedding_batch_size),
    }


def setfit_scores(job: dict[str, Any]) -> dict[str, Any]:
    from setfit import SetFitModel

    model = SetFitModel.from_pretrained(job["model"])
    return {"labels": model.model_head.classes_.tolist(), "scores": model.predict_proba(job["texts"]).tolist()}


def nlpaug(job: dict[str, Any]) -> dict[str, Any]:
    import nlpaug
    from nlpaug.augmenter.char import KeyboardAug

    augmenter, start = KeyboardAug(), time.perf_counter()
    for text in job["texts"]:
        augmenter.augment(text)
    return {"version": nlpaug.__version__, "rate": len(job["texts"]) / (time.perf_counter() - start)}


if __name__ == "__main__":
    path = Path(sys.argv[2])
    work = {each.__name__: each for each in (setfit, setfit_scores, nlpaug)}[sys.argv[1]]
    path.write_text(json.dumps(work(json.loads(path.read_text()))))
