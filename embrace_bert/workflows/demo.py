"""Train on the sample with and without noise, and compare the two on its real transcripts."""

import logging
from pathlib import Path

from dataset_scripts.outputs import whole_folder
from dataset_scripts.sources import Source
from embrace_bert.demo import SAMPLE
from embrace_bert.evaluation.report import evaluate
from embrace_bert.evaluation.results import (
    Report,
)
from embrace_bert.inference.loading import load
from embrace_bert.metrics.scoring import Tally
from embrace_bert.understanding.prediction import Prediction
from embrace_bert.workflows.train import train
from embrace_core.rows import Json, Row

# A row, with the predictions of the model without noise and of the one with it.
Case = tuple[Row, Prediction, Prediction]

STEPS = 300  # fewer than `train` would take, to keep the wait short
MODELS = {"without-noise": "none", "with-noise": "voice"}

logger = logging.getLogger(__name__)


def run_demo(output: Path, **settings: Json) -> tuple[Report, dict[str, list[Case]]]:
    """Give the report, and for each model the rows that only it gets right, each with both predictions."""
    rows = list(Source(SAMPLE / "test.jsonl"))
    with whole_folder(output, "demo") as folder:
        for name, noise in MODELS.items():
            logger.info("Training the model %s.", name.replace("-", " "))
            train(
                SAMPLE / "train.jsonl",
                folder / name,
                noise=noise,
                values=SAMPLE / "values.json",
                **{"steps": STEPS} | settings,
            )
        logger.info("Scoring both on %d real transcripts.", len(rows))
        report = evaluate(
            folder / "with-noise", SAMPLE / "test.jsonl", baseline=folder / "without-noise", html=folder / "report.html"
        )
        answers = [load(folder / name).answer(rows) for name in MODELS]
    right = [~Tally.of(rows, predictions).failed for predictions in answers]
    return report, {
        name: [(rows[at], answers[0][at], answers[1][at]) for at in (right[side] & ~right[1 - side]).nonzero()[0]]
        for side, name in enumerate(MODELS)
    }
