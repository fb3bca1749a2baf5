"""Default settings on real people's speech and on few examples, beside the linear SVM and `--noise none`.

    python -m benchmarks.real_speech FOLDER [PATTERN ...] [--split dev]

`docs/benchmark-data.md` says what FOLDER holds. Patterns such as "slurp/*" pick runs.
"""

import argparse
import json
import tempfile
import zipfile
from collections.abc import Callable, Sequence
from fnmatch import fnmatch
from pathlib import Path

from benchmarks.intervals import resampled, share, summary
from benchmarks.store import WORK, Result, Store
from embrace_bert import Source, load, train
from embrace_bert.evaluation.linear import LinearBaseline
from embrace_bert.inference.predictor import Predictor
from embrace_bert.metrics.commands import outcome
from embrace_core.rows import Row, Span

GERMAN = ("clean", "whisper-base", "whisper-small", "xls-r-300m")
GERMAN_PASSWORD = b"MaiNLP"  # public: its authors zip the data only to keep it out of web crawls
METHODS = {"default": {}, "svm": None, "none": {"noise": "none"}}


def read(path: Path) -> list[Row]:
    return list(Source(path))


def german(folder: Path, name: str) -> list[Row]:
    with zipfile.ZipFile(folder / "real-speech" / "german.zip") as archive, tempfile.TemporaryDirectory() as scratch:
        member = next(each for each in archive.namelist() if each.rpartition("/")[2] == f"{name}.jsonl")
        return read(Path(archive.extract(member, scratch, GERMAN_PASSWORD)))


def intents_and_slots(model: Predictor, rows: Sequence[Row]) -> Result:
    answers = model.answer(rows)
    found = {name: summary(samples) for name, samples in resampled(rows, answers).items()}
    if "commands" in answers[0]:
        acted = [[command["label"] for command in answer["commands"]] for answer in answers]
        right = [labels == [row["label"]] for row, labels in zip(rows, acted, strict=True)]
        found["right_intent"] = share(rows, right)
        found["wrong_intent"] = share(rows, [bool(labels) and not ok for labels, ok in zip(acted, right, strict=True)])
    return found


def _values(slots: Sequence[Span]) -> set[tuple[str, object]]:
    return {(slot["name"], slot.get("resolved")) for slot in slots}


def barista(model: Predictor, folder: Path, split: str) -> Result:
    rows, found = read(folder / "real-speech" / "barista" / f"{split}.jsonl"), {}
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


def slurp(model: Predictor, folder: Path, split: str) -> Result:
    folder = folder / "real-speech" / "slurp"
    rows = read(folder / f"{split}.jsonl.gz")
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


def in_german(model: Predictor, folder: Path, split: str) -> Result:
    return {name: intents_and_slots(model, german(folder, f"{split}-{name}".removesuffix("-clean"))) for name in GERMAN}


def few_shot(corpus: str) -> Callable[[Predictor, Path, str], Result]:
    def score(model: Predictor, folder: Path, split: str) -> Result:
        found = {"typed": intents_and_slots(model, read(folder / "few-shot" / corpus / f"{split}.jsonl.gz"))}
        others = folder / "few-shot" / corpus / f"out-of-scope-{split}.jsonl.gz"
        if others.exists() and not isinstance(model, LinearBaseline):
            rows = read(others)
            found["typed"]["acts_out_of_scope"] = share(rows, [bool(each["commands"]) for each in model.answer(rows)])
        return found

    return score


def home(model: Predictor, folder: Path, split: str) -> Result:
    """For each kind of probe, how many had each outcome. The probes are model-written and model-labelled."""
    rows, found = read(folder / "home" / "probes.jsonl"), {}
    answers = model.predict([row["text"] for row in rows], values=folder / "home" / "values-later.json")
    for row, answer in zip(rows, answers, strict=True):
        counts = found.setdefault(row["kind"], dict.fromkeys(("right", "declined", "wrong", "right_label"), 0))
        counts[outcome(row, answer)] += 1
        counts["right_label"] += [answer["label"]] == [command["label"] for command in row["commands"]]
    return found


# For each corpus: its training file, its values, how it is scored, and the methods to run.
CORPORA = {
    "barista": ("real-speech/barista/train.jsonl", "real-speech/barista/values.json", barista, ["default"]),
    "slurp": ("real-speech/slurp/train.jsonl.gz", None, slurp, METHODS),
    "german": (None, None, in_german, METHODS),
    "clinc150": ("few-shot/clinc150/train.jsonl.gz", None, few_shot("clinc150"), METHODS),
    "banking77": ("few-shot/banking77/train.jsonl.gz", None, few_shot("banking77"), ["default", "svm"]),
    "home": ("home/train.jsonl", "home/values.json", home, ["default"]),
}


def training_rows(corpus: str, folder: Path) -> list[Row]:
    data = CORPORA[corpus][0]
    return read(folder / data) if data else german(folder, "train")


def trained(corpus: str, method: str, folder: Path) -> Path:
    source, values, output = Source(training_rows(corpus, folder)), CORPORA[corpus][1], WORK / f"{corpus}-{method}-0"
    source.name = corpus
    train(source, output, values=values and folder / values, **METHODS[method])
    return output


def measure(corpus: str, method: str, folder: Path, split: str) -> Result:
    is_linear = METHODS[method] is None
    model = LinearBaseline(training_rows(corpus, folder)) if is_linear else load(trained(corpus, method, folder))
    return {"tests": CORPORA[corpus][2](model, folder, split)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("patterns", nargs="*", default=["*"])
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    given = parser.parse_args()
    store = Store("real_speech" if given.split == "test" else "real_speech-dev")
    for pattern in given.patterns:
        for corpus, (*_, methods) in CORPORA.items():
            for method in methods:
                if fnmatch(run := f"{corpus}/{method}/0", pattern):
                    store.once(run, METHODS[method] or {}, measure, corpus, method, given.folder, given.split)


if __name__ == "__main__":
    main()
