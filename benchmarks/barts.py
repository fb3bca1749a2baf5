"""BART, fine-tuned on tweets as in the PSSAT paper, or on what people say to machines. Each is kept in `runs/`."""

from pathlib import Path

from benchmarks.corpora import dstc2, training_rows
from benchmarks.store import WORK
from embrace_bert.workflows.pretrain import pretrain
from embrace_core.rows import Row


def spoken_rows(folder: Path) -> list[Row]:
    """Each text once, and all from training splits."""
    rows = [*dstc2(folder, "train"), *training_rows("slurp", folder), *training_rows("restaurants", folder)]
    texts = (row[name] for row in rows for name in ("text", "reference") if name in row)
    return [{"text": text} for text in dict.fromkeys(texts)]


def on_tweets(steps: int, rate: float) -> str:
    if not (output := WORK / f"bart-tweets-{steps}").exists():
        pretrain("twitter", output, steps=steps, learning_rate=rate)
    return str(output)


def on_speech(folder: Path, steps: int, rate: float) -> str:
    if not (output := WORK / f"bart-speech-{steps}").exists():
        pretrain(spoken_rows(folder), output, steps=steps, learning_rate=rate)
    return str(output)
