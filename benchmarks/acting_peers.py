"""Right and wrong actions of the peers, when they decline as often as we do.

    python -m benchmarks.acting_peers FOLDER --peers .venv-peers/bin/python [RUN ...]

Neither declines by itself, so each gets a threshold, which is set on the `dev` rows.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import setfit_peer
from benchmarks.acting import percent
from benchmarks.corpora import checkpoint_for, training_rows
from benchmarks.row_sets import split_sets
from benchmarks.splits import arguments_with_peers
from benchmarks.store import Result, Store, markdown
from embrace_bert import load
from embrace_bert.evaluation.linear import LinearBaseline
from embrace_bert.metrics.commands import outcome
from embrace_core.rows import Row

TITLES = {"linear": "Linear SVM", "setfit": "SetFit"}
SETS = {"linear": ("slurp", "german", "clinc150", "banking77"), "setfit": ("clinc150", "banking77")}
# From each row's scores in rising order. A peer gets the one that serves it better on `dev`.
CONFIDENCES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "best": lambda ranked: ranked[:, -1],
    "lead": lambda ranked: ranked[:, -1] - ranked[:, -2],
}


def _scores(name: str, corpus: str, rows: Sequence[Row], folder: Path, peers: str) -> tuple[np.ndarray, np.ndarray]:
    """The labels, and each row's score for each."""
    if name == "linear":
        pipeline = LinearBaseline(training_rows(corpus, folder)).pipeline
        return pipeline.classes_, pipeline.decision_function([row["text"] for row in rows])
    if not setfit_peer.model_of(corpus).exists():
        setfit_peer.train(corpus, training_rows(corpus, folder), peers)
    return setfit_peer.scores(corpus, rows, peers)


def counted(rows: Sequence[Row], labels: np.ndarray, acts: np.ndarray) -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = {"requests": Counter(), "others": Counter()}
    for row, label, is_acted_on in zip(rows, labels, acts, strict=True):
        answer = {"text": row["text"], "commands": [{"label": str(label), "slots": []}] if is_acted_on else []}
        counts["requests" if row["commands"] else "others"][outcome(row, answer)] += 1
    return counts


def threshold_for(rows: Sequence[Row], labels: np.ndarray, ranked: np.ndarray, declines: float) -> tuple[str, float]:
    """The confidence with the fewest wrong actions when that share of the requests is declined, and its threshold."""
    is_request, options = np.array([bool(row["commands"]) for row in rows]), []
    for name, confidence in CONFIDENCES.items():
        threshold = float(np.quantile(confidence(ranked)[is_request], declines))
        counts = counted(rows, labels, confidence(ranked) >= threshold)
        options.append((counts["requests"]["wrong"] + counts["others"]["wrong"], name, threshold))
    return min(options)[1:]


def measure(name: str, corpus: str, folder: Path, peers: str) -> Result:
    dev, test = (split_sets(folder, split)[corpus] for split in ("dev", "test"))
    ours = zip(dev.rows, dev.answers(load(checkpoint_for(corpus, folder))), strict=True)
    declines = float(np.mean([not answer["commands"] for row, answer in ours if row["commands"]]))
    labels, ranked = setfit_peer.ranked(*_scores(name, corpus, dev.rows + test.rows, folder, peers))
    cut = len(dev.rows)
    confidence, threshold = threshold_for(dev.rows, labels[:cut], ranked[:cut], declines)
    acts = CONFIDENCES[confidence](ranked[cut:]) >= threshold
    return {"confidence": confidence, "threshold": threshold, **counted(test.rows, labels[cut:], acts)}


def table() -> str:
    rows = []
    for name, run in Store("acting_peers").read().items():
        peer, corpus = name.split("/")
        figures = (
            percent(run["requests"], "right"),
            percent(run["requests"], "wrong"),
            percent(run["others"], "wrong"),
        )
        rows.append([corpus, TITLES[peer], *figures])
    return markdown(["Test", "Peer", "Right", "Wrong", "Acts on others"], rows)


def main() -> None:
    given = arguments_with_peers(__doc__)
    runs = {f"{name}/{corpus}": partial(measure, name, corpus) for name in SETS for corpus in SETS[name]}
    for name in given.runs or runs:
        Store("acting_peers").once(name, {}, runs[name], given.folder, given.peers)
    print(table())


if __name__ == "__main__":
    main()
