"""Real recognisers' errors beside those that the noise makes in the same `dev` sentences, kind by kind.

python -m benchmarks.error_kinds FOLDER
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, product
from pathlib import Path
from random import Random
from statistics import fmean

from rapidfuzz.distance import Levenshtein

from benchmarks.corpora import real_transcripts
from benchmarks.splits import run_chosen
from benchmarks.store import Result, Store, markdown
from embrace_core.languages import Language, get_language
from embrace_core.languages.phones import features
from embrace_core.utterance import Utterance
from perturbation_aug.noise.presets import resolve

COPIES, VOCABULARY = 4, 100_000
RECOGNISERS = {"slurp": "SLURP", "whisper-base": "German, Whisper base"}
RUNS = list(product(RECOGNISERS, ("real", "modern", "voice")))
COLUMNS = {
    "word_errors": "Word errors",
    "spoilt_rows": "Rows with one",
    "lost": "Lost",
    "added": "Added",
    "one": "One for one",
    "split": "Split",
    "merged": "Merged",
    "longer": "Longer run",
    "invented": "With a rare or invented word",
    "likeness": "Sounds alike",
}


def _errors(said: list[str], heard: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    """Each run of wrong words, as it was said and as it was heard."""
    for is_right, group in groupby(Levenshtein.opcodes(said, heard), lambda block: block.tag == "equal"):
        if not is_right:
            blocks = list(group)
            yield said[blocks[0].src_start : blocks[-1].src_end], heard[blocks[0].dest_start : blocks[-1].dest_end]


def _kind(said: list[str], heard: list[str]) -> str:
    if not said or not heard:
        return "lost" if said else "added"
    if len(said) == 1:
        return "one" if len(heard) == 1 else "split"
    return "merged" if len(heard) == 1 else "longer"


def profile(logs: Sequence[tuple[str, str]], language: Language) -> dict[str, float]:
    """`logs` holds pairs of what was said and what was heard."""
    pairs = [(language.say(said).split(), language.say(heard).split()) for said, heard in logs]
    errors = [each for pair in pairs for each in _errors(*pair)]
    kinds, swaps = Counter(_kind(*each) for each in errors), [each for each in errors if all(each)]
    known = set(language.common_words(VOCABULARY))
    sounds = [[features(language.pronounce(" ".join(words))) for words in each] for each in swaps]
    return {
        "word_errors": sum(min(Levenshtein.distance(*each), len(each[0])) for each in pairs)
        / sum(len(said) for said, _ in pairs),
        "spoilt_rows": fmean(said != heard for said, heard in pairs),
        **{kind: kinds[kind] / len(errors) for kind in ("lost", "added", "one", "split", "merged", "longer")},
        "invented": fmean(not known.issuperset(heard) for _, heard in swaps),
        "likeness": fmean(Levenshtein.normalized_similarity(*each) for each in sounds),
    }


def measure(recogniser: str, noise: str, folder: Path) -> Result:
    corpus, code = ("slurp", "en") if recogniser == "slurp" else ("german", "de")
    rows, language = real_transcripts(corpus, folder), get_language(code)
    if noise == "real":
        return profile([(row["reference"], row["text"]) for row in rows], language)
    imitate, rng = resolve(noise, language=language), Random(0)
    said = [row["reference"] for row in rows] * COPIES
    return profile([(text, imitate(Utterance(text), rng).text) for text in said], language)


def table() -> str:
    found = Store("error_kinds").read()
    rows = [
        [RECOGNISERS[recogniser] if noise == "real" else f"`{noise}`, in those sentences"]
        + [f"{100 * run[name]:.0f}" for name in COLUMNS]
        for recogniser, noise in RUNS
        if (run := found.get(f"{recogniser}/{noise}"))
    ]
    return markdown(["Errors of", *COLUMNS.values()], rows)


if __name__ == "__main__":
    run_chosen("error_kinds", RUNS, measure, __doc__)
    print(table())
