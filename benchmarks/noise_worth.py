"""What the noise is worth to an application, beside a fitted channel and training on real transcripts.

    python -m benchmarks.noise_worth FOLDER [PATTERN ...]

A channel is fitted on `dev` transcripts, and for DSTC2 on 2,000 training turns.
"""

from itertools import product
from pathlib import Path

from benchmarks import sound
from benchmarks.corpora import checkpoint_for, dstc2, german, read, real_transcripts
from benchmarks.pairs import Scores, commands, labels_and_slots
from benchmarks.row_sets import RowSet, by_intent
from benchmarks.splits import run_chosen
from benchmarks.store import WORK, Result, markdown
from embrace_bert import Source, load
from embrace_bert.metrics.commands import commands_of
from embrace_bert.workflows.fit_noise import fit_noise
from embrace_core.rows import Row

METHODS = {
    "none": "`--noise none`",
    "swap-values": "Only other values",
    "default": "Default noise",
    "fitted": "A fitted channel",
    "best-guesses": "Real transcripts",
    "lists": "Real n-best lists",
}
RUNS = [
    *product(["barista"], ("none", "swap-values", "default"), range(3)),
    *product(["german"], ("none", "default"), range(3)),
    ("german", "fitted", 0),
    *product(["slurp"], ("none", "default", "fitted"), [0]),
    *product(["dstc2"], ("none", "default", "fitted", "best-guesses", "lists"), [0]),
]
TESTS = {
    "Coffee orders, Whisper tiny": ("barista", "tiny"),
    "Coffee orders, Whisper base.en": ("barista", "base.en"),
    "German, Whisper base": ("german", "whisper-base"),
    "German, Whisper small": ("german", "whisper-small"),
    "German, XLS-R": ("german", "xls-r-300m"),
    "German, clean": ("german", "clean"),
    "SLURP": ("slurp", "transcripts"),
    "SLURP, what was said": ("slurp", "said"),
    "DSTC2, best guess": ("dstc2", "best guess"),
    "DSTC2, n-best": ("dstc2", "n-best"),
}


def _best_guesses(rows: list[Row]) -> list[Row]:
    return [row | {"nbest": []} for row in rows]


def _tests(corpus: str, folder: Path) -> dict[str, list[Row]]:
    if corpus == "barista":
        base = _best_guesses(read(folder / "real-speech" / "barista" / "test.jsonl"))
        return {"tiny": sound.unprompted(sound.TINY, folder, "test"), "base.en": base}
    if corpus == "german":
        names = [test for each, test in TESTS.values() if each == corpus]
        return {name: german(folder, f"test-{name}".removesuffix("-clean")) for name in names}
    if corpus == "slurp":
        rows = read(folder / "real-speech" / "slurp" / "test.jsonl.gz")
        said = {row["id"]: {"text": row["reference"], "label": row["label"]} for row in rows}
        return {"transcripts": rows, "said": list(said.values())}
    return {"best guess": _best_guesses(dstc2(folder, "dev")), "n-best": dstc2(folder, "dev")}


def _checkpoint(corpus: str, method: str, seed: int, folder: Path) -> Path:
    if method == "fitted":
        fit_noise(Source(real_transcripts(corpus, folder)), channel := WORK / f"{corpus}-channel.json")
        return checkpoint_for(corpus, folder, method, seed, noise=str(channel))
    if method in ("none", "swap-values"):
        return checkpoint_for(corpus, folder, method, seed, noise=method)
    return checkpoint_for(corpus if method == "default" else f"{corpus}-{method}", folder, seed=seed)


def measure(corpus: str, method: str, seed: int, folder: Path) -> Result:
    """Of a coffee order's command every value counts, and of the others the intent."""
    model, found = load(_checkpoint(corpus, method, seed, folder)), {}
    for name, rows in _tests(corpus, folder).items():
        if corpus == "barista":
            asked = RowSet(corpus, [row | {"commands": commands_of(row)} for row in rows])
        else:
            asked = by_intent(corpus, rows)
        answers = asked.answers(model)
        found[name] = commands(asked.rows, answers) | ({} if corpus == "barista" else labels_and_slots(rows, answers))
    return {"tests": found}


def table() -> str:
    rows = []
    for title, (corpus, test) in TESTS.items():
        plain = Scores.of("noise_worth", f"{corpus}/none", test, "right")
        for method, name in METHODS.items():
            right, *others = (
                Scores.of("noise_worth", f"{corpus}/{method}", test, metric)
                for metric in ("right", "wrong", "accuracy", "slot_f1")
            )
            if right.by_seed:
                is_first = method == "none"
                gain = "" if is_first else right.gain_over(plain)
                rows.append(
                    [title if is_first else "", name, str(len(right.by_seed)), str(right), gain, *map(str, others)]
                )
    return markdown(["Test", "Trained with", "Seeds", "Commands right", "Gain", "Wrong", "Intents", "Slot F1"], rows)


if __name__ == "__main__":
    run_chosen("noise_worth", RUNS, measure, __doc__)
    print(table())
