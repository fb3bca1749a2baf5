"""From sound to commands: coffee orders, sounds that are no request, and speed beside faster-whisper.

    OMP_NUM_THREADS=2 python -m benchmarks.sound FOLDER [--split dev] [RUN ...]

It needs the "audio" and "piper" extras. Start the run "speed" on a quiet machine.
"""

import os
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.acting import percent
from benchmarks.corpora import checkpoint_for, read
from benchmarks.splits import run_on_a_split
from benchmarks.store import WORK, Result, Store, markdown
from dataset_scripts.clips import Clip
from dataset_scripts.formats import write_rows
from embrace_bert import load
from embrace_bert.hearing.converting import converted
from embrace_bert.hearing.prompts import Prompt
from embrace_bert.hearing.sound import samples_of
from embrace_bert.inference.predictor import Predictor
from embrace_bert.metrics.commands import outcome
from embrace_core.rows import SAMPLE_RATE, Row
from perturbation_aug.speech.engines import piper

BASE, TINY = "openai/whisper-base.en", "openai/whisper-tiny"
VOICES = ("en_US-john-medium", "en_US-ljspeech-medium", "en_GB-cori-high")
TAIL = 12_000  # samples at the end of a clip, in which nobody speaks
TIMED_CLIPS = 100


def _orders(folder: Path, split: str) -> list[tuple[Row, Path]]:
    barista = folder / "real-speech" / "barista"
    return [
        (row, barista / "audio" / Path(row["clip"]).with_suffix(".opus")) for row in read(barista / f"{split}.jsonl")
    ]


def _barista(recogniser: str, is_prompted: bool, folder: Path) -> Predictor:
    model = load(checkpoint_for("barista", folder), recogniser=recogniser)
    if not is_prompted:
        model.prompt = lambda row, count: Prompt()
    return model


def orders(recogniser: str, is_prompted: bool, folder: Path, split: str) -> Result:
    model, outcomes, accepted = _barista(recogniser, is_prompted, folder), Counter(), 0
    for row, path in _orders(folder, split):
        answer = model.predict(path)
        found = {(slot["name"], slot.get("resolved")) for each in answer["commands"] for slot in each["slots"]}
        accepted += found >= {(slot["name"], slot["resolved"]) for slot in row["slots"]}
        outcomes[outcome(row, answer)] += 1
    return {"outcomes": outcomes, "accepted": accepted}


def unprompted(recogniser: str, folder: Path, split: str) -> list[Row]:
    """The orders as a recogniser that knows no word of them writes its best guess. They are kept in `runs/`."""
    path = WORK / f"barista-{Path(recogniser).name}-{split}.jsonl"
    if not path.exists():
        model = _barista(recogniser, False, folder)
        heard = [(row, model.predict(clip)["text"]) for row, clip in _orders(folder, split)]
        write_rows([{"text": text, "label": row["label"], "slots": row["slots"]} for row, text in heard], path)
    return read(path)


def _noises(folder: Path, split: str) -> Iterator[np.ndarray]:
    """Five silences, twenty steady noises and twenty-five kitchens, of 1 to 20 seconds, from faint to loud."""
    rng = np.random.default_rng(int(split == "dev"))
    kitchen = np.concatenate([samples_of(Clip(path))[-TAIL:] for _, path in _orders(folder, split)])
    for number in range(50):
        length = int(rng.uniform(1, 20) * SAMPLE_RATE)
        if number < 5:
            yield rng.normal(0, number * 1e-4, length)
            continue
        if number < 20:  # white, pink and brown
            spectrum = np.fft.rfft(rng.normal(size=length))
            sound = np.fft.irfft(spectrum / np.arange(1, len(spectrum) + 1) ** (number % 3 / 2))
        elif number < 25:  # a hum with its overtones
            turns = 2 * np.pi * rng.uniform(50, 250) * np.arange(length) / SAMPLE_RATE
            sound = sum(np.sin(overtone * turns) / overtone for overtone in range(1, 9))
        else:
            sound = kitchen[(start := rng.integers(len(kitchen) - length)) : start + length]
        yield sound / np.abs(sound).max() * 10 ** rng.uniform(-2, 0)


def _unrelated(folder: Path, split: str) -> Iterator[np.ndarray]:
    """Requests that no assistant of ours handles, and turns of a meeting."""
    rng = Random(split)
    for name in (f"few-shot/clinc150/out-of-scope-{split}.jsonl.gz", "talk/meetings.jsonl"):
        for row in rng.sample(read(folder / name), 50):
            yield piper(row["text"], rng.choice(VOICES), rng)


def no_requests(sounds: Callable[[Path, str], Iterator[np.ndarray]], folder: Path, split: str) -> Result:
    clips = list(sounds(folder, split))
    answers = {corpus: load(checkpoint_for(corpus, folder)).predict(clips) for corpus in ("barista", "home")}
    return {
        "clips": len(clips),
        **{corpus: [each["text"] for each in found if each["commands"]] for corpus, found in answers.items()},
    }


def speed(folder: Path, split: str) -> Result:
    """From a file to commands, and for faster-whisper with its defaults to a text. The two take turns."""
    from faster_whisper import WhisperModel

    if os.environ.get("OMP_NUM_THREADS") != "2":
        raise SystemExit("Set OMP_NUM_THREADS=2.")
    ours, stock = (
        load(checkpoint_for("barista", folder)),
        WhisperModel(str(converted(BASE)), "cpu", compute_type="int8"),
    )
    work = {"ours": ours.predict, "stock": lambda path: list(stock.transcribe(samples_of(Clip(path)))[0])}
    seconds: dict[str, list[float]] = {"ours": [], "stock": [], "length": []}
    for number, (_, path) in enumerate(_orders(folder, split)[: TIMED_CLIPS + 1]):
        seconds["length"].append(len(samples_of(Clip(path))) / SAMPLE_RATE)
        for name in sorted(work, reverse=number % 2 == 1):
            start = time.perf_counter()
            work[name](path)
            seconds[name].append(time.perf_counter() - start)
    warm = {name: each[1:] for name, each in seconds.items()}
    shares = [taken / length for taken, length in zip(warm["ours"], warm["length"], strict=True)]
    return {name: statistics.fmean(each) for name, each in warm.items()} | {"largest_share": max(shares)}


ORDERS = {
    "base.en": (BASE, True),
    "base.en, no prompt": (BASE, False),
    "tiny": (TINY, True),
    "tiny, no prompt": (TINY, False),
}
GUARDS = {"Silence and noise": _noises, "Unrelated sentences": _unrelated}
RUNS: dict[str, Callable[[Path, str], Result]] = {
    **{name: partial(orders, *each) for name, each in ORDERS.items()},
    **{name: partial(no_requests, each) for name, each in GUARDS.items()},
    "speed": speed,
}


def accepted(run: Result) -> str:
    return f"{100 * run['accepted'] / sum(run['outcomes'].values()):.1f}"


def table() -> str:
    runs = Store("sound").read()
    heard = [
        [
            name,
            accepted(runs[name]),
            *(percent(runs[name]["outcomes"], each) for each in ("right", "wrong", "declined")),
        ]
        for name in ORDERS
        if name in runs
    ]
    guarded = [
        [name, str(runs[name]["clips"]), *(str(len(runs[name][corpus])) for corpus in ("barista", "home"))]
        for name in GUARDS
        if name in runs
    ]
    timed = [
        [
            f"{run['ours']:.2f}",
            f"{run['ours'] / run['stock']:.2f}×",
            f"{run['ours'] / run['length']:.2f}× (at most {run['largest_share']:.2f}×)",
        ]
        for run in Store("sound").matching("speed")
    ]
    return "\n\n".join(
        (
            markdown(["Whisper", "Accepted", "Right", "Wrong", "Declined"], heard),
            markdown(["No request", "Clips", "Commands, coffee model", "Commands, home model"], guarded),
            markdown(["Seconds a clip", "Against faster-whisper", "Against the clip's length"], timed),
        )
    )


if __name__ == "__main__":
    run_on_a_split("sound", RUNS, table, __doc__)
