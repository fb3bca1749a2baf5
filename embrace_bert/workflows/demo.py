"""Train on the sample with and without noise, score both on its transcripts, and talk to the one with noise."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from dataset_scripts.outputs import whole_folder
from embrace_bert.demo import SAMPLE
from embrace_bert.demo.tour import CONTACTS, TOUR
from embrace_bert.evaluation.report import evaluate
from embrace_bert.evaluation.results import Result
from embrace_bert.inference.loading import load
from embrace_bert.inference.predictor import Predictor
from embrace_bert.understanding.prediction import Prediction
from embrace_bert.workflows.train import train
from embrace_core.rows import Json, as_following

STEPS = 300  # fewer than `train` would take, to keep the wait short
PLAIN, NOISY = "without-noise", "with-noise"
MODELS = {PLAIN: "none", NOISY: "voice"}
REPORT = "report.html"

logger = logging.getLogger(__name__)


class Demo(NamedTuple):
    """`scores` are on the transcripts, with the plain model as baseline. `tour` has each part's answers."""

    scores: Result
    tour: dict[str, list[Prediction]]


def _talk(model: Predictor, turns: Sequence[str]) -> list[Prediction]:
    return list(model.stream(as_following({"text": text}) for text in turns))


def run_demo(output: Path, **settings: Json) -> Demo:
    test, settings = SAMPLE / "test.jsonl", {"steps": STEPS} | settings
    with whole_folder(output, "demo") as folder:
        for name, noise in MODELS.items():
            logger.info("Training the model %s.", name.replace("-", " "))
            train(SAMPLE / "train.jsonl", folder / name, noise=noise, values=SAMPLE / "values.json", **settings)
        logger.info("Scoring both on a recogniser's transcripts.")
        report = evaluate(folder / NOISY, test, baseline=folder / PLAIN, html=folder / REPORT)
        model = load(folder / NOISY, values={"person": CONTACTS})
        tour = {title: [answer for turns in part for answer in _talk(model, turns)] for title, part in TOUR.items()}
    return Demo(report["conditions"]["as_given"], tour)
