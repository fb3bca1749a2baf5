"""SetFit on our encoder, run in the peers' environment. Its models are kept in `runs/`."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.processes import peer
from benchmarks.store import WORK, Result
from embrace_bert.training.recipe import DEFAULT_ENCODER
from embrace_core.rows import Row

# For each row, as in SetFit's paper. Its default is all pairs, which for ten examples of many intents takes days.
PAIRS = 20


def model_of(corpus: str) -> Path:
    return (WORK / f"{corpus}-setfit").resolve()


def train(corpus: str, rows: Sequence[Row], peers: str, pairs: int | None = PAIRS) -> Result:
    """Gives what that cost."""
    labelled = [{"text": row["text"], "label": row["label"]} for row in rows]
    job = {"encoder": DEFAULT_ENCODER, "train": labelled, "pairs": pairs, "model": str(model_of(corpus))}
    return peer(peers, "setfit", job)


def scores(corpus: str, rows: Sequence[Row], peers: str) -> tuple[np.ndarray, np.ndarray]:
    """The labels, and each row's score for each."""
    found = peer(peers, "setfit_scores", {"model": str(model_of(corpus)), "texts": [row["text"] for row in rows]})
    return np.array(found["labels"]), np.array(found["scores"])


def ranked(labels: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's best label, and its scores in rising order."""
    return labels[scores.argmax(axis=1)], np.sort(scores)


def accuracy(corpus: str, rows: Sequence[Row], peers: str) -> float:
    guesses, _ = ranked(*scores(corpus, rows, peers))
    return float(np.mean(guesses == [row["label"] for row in rows]))
