"""Evaluate on several files that share one set of reading flags."""

from collections.abc import Sequence

from dataset_scripts.sources import Source
from embrace_bert.evaluation.report import evaluate
from embrace_bert.evaluation.results import Report
from embrace_core.rows import Json


def evaluate_files(
    model: str, data: Source, train: str | None = None, transcripts: Sequence[str] = (), **settings: Json
) -> Report:
    """The flags for columns and encoding apply to those files that they fit."""
    training = None if train is None else data.beside(train, "train")
    further = [data.beside(name, "test") for name in transcripts]
    if any(other and other.options == data.options for other in (training, *further)):
        data = data.without_unfit_options()  # the flags were meant for that other file
    return evaluate(model, data, train=training, transcripts=further, **settings)
