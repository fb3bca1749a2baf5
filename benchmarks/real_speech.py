"""Default settings on real people's speech and on few examples, beside the linear SVM.

    python -m benchmarks.real_speech FOLDER [PATTERN ...]

`docs/benchmark-data.md` says what FOLDER holds. Patterns such as "slurp/*" pick runs.
"""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks.corpora import checkpoint_for, german, read, training_rows
from benchmarks.intervals import resampled, share, summary
from benchmarks.splits import run_chosen
from benchmarks.store import Result
from embrace_bert import load
from embrace_bert.evaluation.linear import LinearBaseline
from embrace_bert.inference.predictor import Predictor
from embrace_bert.metrics.commands import outcome
from embrace_core.rows import Row, Span

GERMAN = ("clean", "whisper-base", "whisper-small", "xls-r-300m")
METHODS = ("default", "svm")


def intents_and_slots(model: Predictor, rows: Sequence[Row]) -> Result:
    return {name: summary(samples) for name, samples in resampled(rows, model.answer(rows)).items()}


def _values(slots: Sequence[Span]) -> set[tuple[str, object]]:
    return {(slot["name"], slot.get("resolved")) for slot in slots}


def barista(model: Predictor, folder: Path) -> Result:
    rows, found = read(folder / "real-speech" / "barista" / "test.jsonl"), {}
    for name, heard in (("best guess", [{"text": row["text"]} for row in rows]), ("n-best", rows)):
        pairs = list(zip(rows, model.predict(heard), strict=True))
        acted_on = [[slot for command in answer["commands"] for slot in command["slots"]] for _, answer in pairs]
        found[name] = {
            "accepted": share(rows, [_values(row["slots"]) <= _values(answer["slots"]) for row, answer in pairs]),
            "accepted_in_commands": share(
                rows, [_values(row["slots"]) <= _values(slots) for row, slots in zip(rows, acted_on, strict=True)]
            ),
            "command_accuracy": share(rows, [outcome(*pair) == "right" for pair in pairs]),
            "wrong_actions": share(rows, [outcome(*pair) == "wrong" for pair in pairs]),
        }
    return found


def slurp(model: Predictor, folder: Path) -> Result:
    folder = folder / "real-speech" / "slurp"
    rows = read(folder / "test.jsonl.gz")
    found = {"transcripts": intents_and_slots(model, rows)}
    found["clean"] = intents_and_slots(model, read(folder / "dev-clean.jsonl.gz"))
    if not isinstance(model, LinearBaseline):
        values = json.loads((folder / "values.json").read_text(encoding="utf-8"))
        said = [{(slot["name"], slot["value"]) for slot in row["true_slots"] if slot["name"] in values} for row in rows]
        named = [(row, names) for row, names in zip(rows, said, strict=True) if names]
        answers = model.predict([row["text"] for row, _ in named], values=values)
        hits = [len(names & _values(answer["slots"])) for (_, names), answer in zip(named, answers, strict=True)]
        found["transcripts"]["names"] = share([row for row, _ in named], hits, [len(names) for _, names in named])
    return found


def in_german(model: Predictor, folder: Path) -> Result:
    return {name: intents_and_slots(model, german(folder, f"test-{name}".removesuffix("-clean"))) for name in GERMAN}


def few_shot(corpus: str) -> Callable[[Predictor, Path], Result]:
    def score(model: Predictor, folder: Path) -> Result:
        return {"typed": intents_and_slots(model, read(folder / "few-shot" / corpus / "test.jsonl.gz"))}

    return score


# For each corpus: how it is scored, and the methods to run.
RUNS = {
    "barista": (barista, ["default"]),
    "slurp": (slurp, METHODS),
    "german": (in_german, METHODS),
    "clinc150": (few_shot("clinc150"), METHODS),
    "banking77": (few_shot("banking77"), METHODS),
}


def measure(corpus: str, method: str, seed: int, folder: Path) -> Result:
    if method == "svm":
        model: Predictor = LinearBaseline(training_rows(corpus, folder))
    else:
        model = load(checkpoint_for(corpus, folder, seed=seed))
    return {"tests": RUNS[corpus][0](model, folder)}


if __name__ == "__main__":
    runs = [(corpus, method, 0) for corpus, (_, methods) in RUNS.items() for method in methods]
    run_chosen("real_speech", runs, measure, __doc__)
