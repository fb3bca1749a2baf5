"""Answers to questions, and turns that lean on the one before.

    python -m benchmarks.conversation FOLDER [--split dev] [SET ...]

`docs/benchmark-data.md` says what FOLDER holds. A model that is missing from `runs/` is trained.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from benchmarks.acting import percent
from benchmarks.corpora import SENTENCES, checkpoint_for, read
from benchmarks.row_sets import RowSet
from benchmarks.splits import run_on_a_split
from benchmarks.store import MISSING, Result, Store, markdown
from embrace_bert import load
from embrace_bert.metrics.commands import outcome
from embrace_bert.understanding.prediction import Prediction
from embrace_core.rows import Row, follows

SPELLING_ATTEMPT = 2


def answered(row: Row, answer: Prediction) -> str:
    """Right if its commands hold the asked slot's true value and no other. "offered" is a question that names it."""
    (wanted,) = row["slots"]
    slots = (slot for each in answer["commands"] for slot in each["slots"] if slot["name"] == wanted["name"])
    if values := {slot.get("resolved") for slot in slots}:
        return "right" if values == {wanted["resolved"]} else "wrong"
    return "offered" if wanted["resolved"] in answer.get("question", {}).get("text", "") else "declined"


def kind_of(row: Row) -> str:
    asked = row["context"]["asked"]
    return asked if asked != "name" else "name, spelled" if row["attempt"] == SPELLING_ATTEMPT else "name, said"


def identify(folder: Path, split: str) -> Result:
    rows, counts = read(folder / "calls" / "identify" / f"{split}.jsonl.gz"), defaultdict(Counter)
    for row, answer in zip(
        rows, RowSet("identify", rows).answers(load(checkpoint_for("identify", folder))), strict=True
    ):
        for kind in (kind_of(row), "all"):
            counts[kind][answered(row, answer)] += 1
    return {"outcomes": counts}


def restaurants(corpus: str, folder: Path, split: str) -> Result:
    """The mean over the slots of exact-span F1."""
    rows, counts = read(folder / "calls" / "restaurants" / f"{split}.jsonl"), defaultdict(Counter)
    for row, answer in zip(rows, RowSet(corpus, rows).answers(load(checkpoint_for(corpus, folder))), strict=True):
        wanted, found = (
            {(slot["name"], slot["start"], slot["end"]) for slot in each["slots"]} for each in (row, answer)
        )
        for name, *_ in (*wanted, *found):
            counts[name]["all"] += 1
        for name, *_ in wanted & found:
            counts[name]["both"] += 2
    return {"slot_f1": fmean(each["both"] / each["all"] for each in counts.values())}


def clinic(folder: Path, split: str) -> Result:
    rows = read(folder / "calls" / "clinic" / "turns.jsonl" if split == "test" else SENTENCES / "clinic-answers.jsonl")
    answers = RowSet("clinic", rows).answers(load(checkpoint_for("clinic", folder)))
    return {"outcomes": {"turns": Counter(map(outcome, rows, answers))}}


def home(folder: Path, split: str) -> Result:
    rows = read(folder / "home" / "conversations.jsonl" if split == "test" else SENTENCES / "home-conversations.jsonl")
    outcomes = list(map(outcome, rows, RowSet("home", rows).answers(load(checkpoint_for("home", folder)))))
    is_last = [*(not follows(following) for _, following in pairwise(rows)), True]
    last = Counter(each for each, counts in zip(outcomes, is_last, strict=True) if counts)
    return {"outcomes": {"last turns": last, "every turn": Counter(outcomes)}}


SIZES = {"restaurants-256": "254", "restaurants-1024": "1,019", "restaurants": "8,140"}
SETS: dict[str, Callable[[Path, str], Result]] = {
    "identify": identify,
    "clinic": clinic,
    "home": home,
    **{corpus: partial(restaurants, corpus) for corpus in SIZES},
}


def table() -> str:
    runs = Store("conversation").read()
    rows = []
    for name in SETS:
        for kind, counts in sorted(runs.get(name, {}).get("outcomes", {}).items(), reverse=True):
            shares = [percent(counts, each) for each in ("right", "wrong", "offered")]
            rows.append(
                [f"{name}: {kind}", f"{sum(counts.values()):,}", *shares[:2], shares[2] if name == "identify" else ""]
            )
    scores = (f"{100 * runs[name]['slot_f1']:.1f}" if name in runs else MISSING for name in SIZES)
    return "\n\n".join(
        (
            markdown(["Test", "Rows", "Right", "Wrong", "Named in a question"], rows),
            markdown(["Restaurants-8k, training rows", *SIZES.values()], [["Mean slot F1", *scores]]),
        )
    )


if __name__ == "__main__":
    run_on_a_split("conversation", SETS, table, __doc__)
