"""What `augment --noise pssat` makes of rows with intents and slots, for a reader to judge.

python -m benchmarks.pssat_sample FOLDER
"""

from pathlib import Path
from random import Random

from benchmarks import barts
from benchmarks.corpora import training_rows
from benchmarks.pssat_worth import BART
from benchmarks.splits import run_chosen
from benchmarks.store import Result, Store, markdown
from embrace_bert import augment

ROWS, COPIES, SHOWN = 1000, 2, 10


def measure(corpus: str, folder: Path) -> Result:
    rows = Random(0).sample(training_rows(corpus, folder), ROWS)
    kept = list(augment(rows, "pssat", checkpoint=barts.on_speech(folder, **BART), copies=COPIES))
    sample = [[row["label"], rows[row["source"]]["text"], row["text"]] for row in Random(0).sample(kept, SHOWN)]
    return {"kept": len(kept), "sources": len({row["source"] for row in kept}), "sample": sample}


def table() -> str:
    run = Store("pssat_sample").read()["slurp"]
    lead = f"{ROWS:,} rows gave {run['kept']:,} new ones, from {run['sources']:,} of them. These are drawn at random."
    return lead + "\n\n" + markdown(["Intent", "Original", "Generated"], run["sample"])


if __name__ == "__main__":
    run_chosen("pssat_sample", [("slurp",)], measure, __doc__, lambda run: BART)
    print(table())
