"""Right and wrong actions on the test rows, at each model's stored threshold, and how true the scores are.

    python -m benchmarks.acting FOLDER [SET ...]

`docs/benchmark-data.md` says what FOLDER holds. A model that is missing from `runs/` is trained.
"""

import argparse
from collections import Counter
from pathlib import Path

from benchmarks.corpora import SENTENCES, checkpoint_for, read, values_in
from benchmarks.row_sets import RowSet, nothing_for, only_devices, split_sets
from benchmarks.store import MISSING, ROOT, WORK, Result, Store, markdown
from embrace_bert import load, train
from embrace_bert.metrics.commands import SCORE_EDGES, calibration, outcome
from embrace_core.rows import Row

PHONE_LINE = "phone_line"


def _phone_line_checkpoint() -> Path:
    checkpoint, examples = WORK / f"{PHONE_LINE}-default-0", ROOT / "examples"
    if not checkpoint.exists():
        train(examples / f"{PHONE_LINE}.yaml", checkpoint, values=examples / f"{PHONE_LINE}_values.yaml")
    return checkpoint


def _replies(corpus: str, yes: str) -> RowSet:
    """What callers say when a request is read back. Only a command of the intent `yes` counts."""
    rows: list[Row] = [
        {"text": row["text"], "commands": [{"label": yes, "slots": []}] if row["label"] == "yes" else []}
        for row in read(SENTENCES / "replies" / "test.jsonl")
    ]
    return RowSet(corpus, rows, judged=lambda commands: [each for each in commands if each["label"] == yes])


def held_out_sets(folder: Path) -> dict[str, RowSet]:
    later = values_in(folder / "home" / "values-later.json")
    return {
        "home traps": RowSet("home", read(folder / "home" / "traps.jsonl")),
        "home probes": RowSet("home", read(folder / "home" / "probes.jsonl"), later),
        "home rooms": RowSet("house", read(folder / "home" / "rooms.jsonl"), judged=only_devices),
        "meetings": RowSet("home", nothing_for(row["text"] for row in read(folder / "talk" / "meetings.jsonl"))),
        "hotel": RowSet("hotel", read(SENTENCES / "hotel" / "test.jsonl")),
        "a yes, clinic": _replies("clinic", "affirm"),
        "a yes, the example": _replies(PHONE_LINE, "agree"),
        **split_sets(folder, "test"),
    }


def measure(rows: RowSet, folder: Path) -> Result:
    model = load(_phone_line_checkpoint() if rows.corpus == PHONE_LINE else checkpoint_for(rows.corpus, folder))
    outcomes = list(zip(rows.rows, map(outcome, rows.rows, rows.answers(model)), strict=True))
    return {
        "threshold": model.stored_threshold,
        "requests": Counter(found for row, found in outcomes if row["commands"]),
        "others": Counter(found for row, found in outcomes if not row["commands"]),
        "calibration": calibration(rows.rows, rows.answers(model, SCORE_EDGES[0])),
    }


def percent(counts: dict[str, int], name: str, digits: int = 1) -> str:
    return f"{100 * counts.get(name, 0) / sum(counts.values()):.{digits}f}" if counts else MISSING


def _gap(bins: list[Result]) -> float:
    return sum(each["rows"] * abs(each["score"] - each["right"]) for each in bins) / sum(each["rows"] for each in bins)


def table() -> str:
    rows = [
        [
            name,
            f"{run['threshold']:.2f}",
            f"{sum(run['requests'].values()):,} / {sum(run['others'].values()):,}",
            percent(run["requests"], "right"),
            percent(run["requests"], "wrong"),
            percent(run["others"], "wrong", digits=1 if run["requests"] else 2),
            f"{100 * _gap(run['calibration']):.1f}" if run["requests"] else MISSING,
        ]
        for name, run in Store("acting").read().items()
    ]
    header = ["Test", "Threshold", "Requests / others", "Right", "Wrong", "Acts on others", "Calibration error"]
    return markdown(header, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sets", nargs="*")
    given = parser.parse_args()
    sets = held_out_sets(given.folder)
    for name in given.sets or sets:
        Store("acting").once(name, {}, measure, sets[name], given.folder)
    print(table())


if __name__ == "__main__":
    main()
