"""How Whisper goes wrong and how it writes, as counted on our own round trips by `scripts/builtin_channel.py`."""

import json
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from statistics import fmean

from rapidfuzz.distance import Levenshtein

from embrace_core.languages import Language

PATH = Path(__file__).with_name("whisper-habits.json")
BANDS = (-13, -11, -9, -7)  # of a word's log probability


@dataclass(frozen=True)
class Habits:
    """All are shares. `error_rates` has one for each band of frequency, the rarest first."""

    word_error_rate: float
    error_rates: list[float]
    first_word_error_rate: float
    invented: float  # of the words written for a rare one, those that the lexicon lacks
    capital: float
    comma: float
    final_mark: float


@lru_cache(maxsize=50_000)
def band(word: str, language: Language) -> int:
    return bisect(BANDS, language.log_probability(word))


def fit_habits(logs: Sequence[tuple[str, str]], language: Language) -> Habits:
    """`logs` holds pairs of what was said and what was heard."""
    wrong: list[list[bool]] = [[] for _ in range(len(BANDS) + 1)]
    first: list[bool] = []
    invented: list[bool] = []
    edits = 0
    known = set(language.common_words(10**6))
    for reference, transcript in logs:
        said, heard = language.say(reference).split(), language.say(transcript).split()
        edits += min(Levenshtein.distance(said, heard), len(said))
        for block in Levenshtein.opcodes(said, heard):
            for at in range(block.src_start, block.src_end):
                (wrong[band(said[at], language)] if at else first).append(block.tag != "equal")
            if block.tag == "replace" and band(said[block.src_start], language) < 2:
                invented += [word not in known for word in heard[block.dest_start : block.dest_end]]
    texts = [transcript for _, transcript in logs if transcript]
    return Habits(
        word_error_rate=round(edits / (len(first) + sum(map(len, wrong))), 3),
        error_rates=[round(fmean(errors), 3) for errors in wrong],
        first_word_error_rate=round(fmean(first), 3),
        invented=round(fmean(invented), 3),
        capital=round(fmean(text[0].isupper() for text in texts), 3),
        comma=round(fmean(word[-1] == "," for text in texts for word in text.split()), 3),
        final_mark=round(fmean(text[-1] in ".?!" for text in texts), 3),
    )


@cache
def whisper_habits() -> Habits:
    return Habits(**json.loads(PATH.read_text("utf-8")))
