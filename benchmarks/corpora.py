"""The training data of each model that the benchmarks score. `docs/benchmark-data.md` says what the folder holds."""

import json
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks.store import ROOT, WORK
from embrace_bert import Source, train
from embrace_core.rows import Json, Row

SENTENCES = ROOT / "benchmarks" / "sentences"
GERMAN_PASSWORD = b"MaiNLP"  # public: its authors zip the data only to keep it out of web crawls
QUESTION = "get_state"
LOGGED_TURNS = 2000


def read(path: Path) -> list[Row]:
    return list(Source(path))


def values_in(path: Path) -> dict[str, Json]:
    return json.loads(path.read_text("utf-8"))


def german(folder: Path, name: str) -> list[Row]:
    with zipfile.ZipFile(folder / "real-speech" / "german.zip") as archive, tempfile.TemporaryDirectory() as scratch:
        member = next(each for each in archive.namelist() if each.rpartition("/")[2] == f"{name}.jsonl")
        return read(Path(archive.extract(member, scratch, GERMAN_PASSWORD)))


def real_transcripts(corpus: str, folder: Path) -> list[Row]:
    """Rows with what was said, and none of a test split. German's are those of Whisper base."""
    if corpus == "dstc2":
        return dstc2(folder, "train")[:LOGGED_TURNS]
    if corpus == "german":
        return german(folder, "dev-whisper-base")
    return read(folder / "real-speech" / "slurp" / "dev.jsonl.gz")


def dstc2(folder: Path, split: str) -> list[Row]:
    return read(folder / "recogniser-logs" / f"dstc2-{split}.jsonl.gz")


def dstc2_as_said(folder: Path) -> list[Row]:
    return [{"text": row["reference"], "label": row["label"]} for row in dstc2(folder, "train")]


def dstc2_best_guesses(folder: Path) -> list[Row]:
    return [{name: row[name] for name in ("text", "reference", "label")} for row in dstc2(folder, "train")]


def half_of_clinc(folder: Path) -> list[Row]:
    """The rows of every second intent, in alphabetical order."""
    rows = read(folder / "few-shot" / "clinc150" / "train.jsonl.gz")
    kept = sorted({row["label"] for row in rows})[::2]
    return [row for row in rows if row["label"] in kept]


def without_questions(folder: Path) -> list[Row]:
    """The training rows of an assistant that only acts, as most first projects do."""
    return [row for row in read(folder / "home" / "train.jsonl") if row["label"] != QUESTION]


class Corpus(NamedTuple):
    """A path counts from the folder, unless it is absolute."""

    rows: str | Path | Callable[[Path], list[Row]]
    values: str | Path | None = None
    language: str | None = None


CORPORA = {
    "barista": Corpus("real-speech/barista/train.jsonl", "real-speech/barista/values.json"),
    "slurp": Corpus("real-speech/slurp/train.jsonl.gz"),
    "german": Corpus(lambda folder: german(folder, "train")),
    "dstc2": Corpus(dstc2_as_said),
    "dstc2-best-guesses": Corpus(dstc2_best_guesses),
    "dstc2-lists": Corpus(lambda folder: dstc2(folder, "train")),
    "clinc150": Corpus("few-shot/clinc150/train.jsonl.gz"),
    "clinc150-half": Corpus(half_of_clinc),
    "banking77": Corpus("few-shot/banking77/train.jsonl.gz"),
    "home": Corpus("home/train.jsonl", "home/values.json"),
    "home-without-questions": Corpus(without_questions, "home/values.json"),
    "house": Corpus("home/train.jsonl", "home/house.json"),
    "identify": Corpus("calls/identify/train.jsonl", "calls/identify/values.json", "en-GB"),
    "clinic": Corpus("calls/clinic/train.jsonl", "calls/clinic/values.json"),
    "restaurants-256": Corpus("calls/restaurants/train-256.jsonl"),
    "restaurants-1024": Corpus("calls/restaurants/train-1024.jsonl"),
    "restaurants": Corpus("calls/restaurants/train.jsonl.gz"),
    **{
        name: Corpus(SENTENCES / name / "train.jsonl", SENTENCES / name / "values.json")
        for name in ("car-en", "car-de", "hotel")
    },
}


def training_rows(corpus: str, folder: Path) -> list[Row]:
    rows = CORPORA[corpus].rows
    return rows(folder) if callable(rows) else read(folder / rows)


def checkpoint_for(corpus: str, folder: Path, method: str = "default", seed: int = 0, **settings: Json) -> Path:
    """The model in `runs/`, which is trained if it is missing. `method` is a name for the `settings`."""
    output = WORK / f"{corpus}-{method}-{seed}"
    if not output.exists():
        source, (_, values, language) = Source(training_rows(corpus, folder)), CORPORA[corpus]
        source.name = corpus
        train(source, output, values=values and values_in(folder / values), language=language, seed=seed, **settings)
    return output
