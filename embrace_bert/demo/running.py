"""Train on the sample with and without noise, and compare the two on its real transcripts."""

import logging
from pathlib import Path
from typing import Any

from dataset_scripts.outputs import whole_folder
from dataset_scripts.sources import Source
from embrace_bert.demo import SAMPLE
from embrace_bert.evaluation.metrics import Tally
from embrace_bert.evaluation.report import evaluate
from embrace_bert.serving.loading import load
from embrace_bert.training.job import train
from perturbation_aug.utterance import Row

STEPS = 300  # fewer than `train` would take, to keep the wait short
MODELS = {"without-noise": "none", "with-noise": "voice"}

logger = logging.getLogger(__name__)


def run_demo(output: Path, **settings: Any) -> tuple[dict[str, Any], dict[str, list[list[Row]]]]:
    """Give the report, and for each model the rows that only it gets right, each with both predictions."""
    rows = list(Source(SAMPLE / "test.jsonl"))
    with whole_folder(output, "demo") as folder:
        for name, noise in MODELS.items():
            logger.info("Training the model %s.", name.replace("-", " "))
            train(SAMPLE / "train.jsonl", folder / name, noise=noise, validate=False, **{"steps": STEPS} | settings)
        logger.info("Scoring both on %d real transcripts.", len(rows))
        report = evaluate(
            folder / "with-noise", SAMPLE / "test.jsonl", baseline=folder / "without-noise", html=folder / "report.html"
        )
        answers = [load(folder / name).answer(rows) for name in MODELS]
    right = [Tally.of(rows, predictions).right for predictions in answers]
    return report, {
        name: [
            [rows[at], *(predictions[at] for predictions in answers)]
            for at in (right[side] & ~right[1 - side]).nonzero()[0]
        ]
        for side, name in enumerate(MODELS)
    }
