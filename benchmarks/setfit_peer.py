"""SetFit on our encoder, run in the peers' environment. Its models are kept in `runs/`."""

from collections.abc import Sequence
from pathlib import Path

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


def scores(corpus: str, rows: Sequence[Row], peers: str) -> Result:
    """Its `labels`, and for each row the `scores` of all of them."""
    return peer(peers, "setfit_scores", {"model": str(model_of(corpus)), "texts": [row["text"] for row in rows]})


def accuracy(corpus: str, rows: Sequence[Row], peers: str) -> float:
    found = scores(corpus, rows, peers)
    guesses = (found["labels"][each.index(max(each))] for each in found["scores"])
    return sum(guess == row["label"] for guess, row in zip(guesses, rows, strict=True)) / len(rows)
