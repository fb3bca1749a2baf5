"""What `train --effort thorough` gains over the default.

python -m benchmarks.effort FOLDER [PATTERN ...]
"""

from itertools import product
from pathlib import Path

from benchmarks import published
from benchmarks.corpora import checkpoint_for, read
from benchmarks.pairs import Scores, commands, labels_and_slots
from benchmarks.row_sets import by_intent
from benchmarks.splits import run_chosen
from benchmarks.store import Result, markdown
from embrace_bert import load

EFFORTS = ("normal", "thorough")
# For each corpus: its title, its folder, and its test set's name among the published figures.
CORPORA = {
    "clinc150": ("CLINC150", "few-shot/clinc150", "typed"),
    "banking77": ("BANKING77", "few-shot/banking77", "typed"),
    "slurp": ("SLURP", "real-speech/slurp", "transcripts"),
}


def measure(corpus: str, effort: str, seed: int, folder: Path) -> Result:
    """Of a command the intent alone counts."""
    model = load(checkpoint_for(corpus, folder, "default" if effort == "normal" else effort, seed, effort=effort))
    place = folder / CORPORA[corpus][1]
    rows = read(place / "test.jsonl.gz")
    requests = by_intent(corpus, rows)
    answers = requests.answers(model)
    found = {"requests": commands(requests.rows, answers) | labels_and_slots(rows, answers)}
    if (out_of_scope := place / "out-of-scope-test.jsonl.gz").exists():
        others = by_intent(corpus, read(out_of_scope))
        found["others"] = commands(others.rows, others.answers(model))
    return {"tests": found}


def table() -> str:
    rows = []
    for (corpus, (title, _, test)), effort in product(CORPORA.items(), EFFORTS):
        usual = Scores.of("effort", f"{corpus}/normal", "requests", "accuracy")
        intents, *figures = (
            Scores.of("effort", f"{corpus}/{effort}", "requests", metric)
            for metric in ("accuracy", "slot_f1", "right", "wrong")
        )
        figures.append(Scores.of("effort", f"{corpus}/{effort}", "others", "wrong"))
        if effort == "normal":
            rows.append([title, f"`{effort}`", str(intents), "", *map(str, figures), published.REAL[corpus, test]])
        else:
            rows.append(["", f"`{effort}`", str(intents), intents.gain_over(usual), *map(str, figures), ""])
    header = ["Intents", "Gain", "Slot F1", "Commands right", "Wrong", "Acts on others", "Published intents"]
    return markdown(["Test", "Effort", *header], rows)


if __name__ == "__main__":
    run_chosen("effort", product(CORPORA, EFFORTS, [0]), measure, __doc__)
    print(table())
