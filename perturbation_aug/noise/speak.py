from dataclasses import dataclass
from itertools import groupby
from random import Random

from embrace_core.languages import ENGLISH, Language
from embrace_core.utterance import Replace, Utterance


@dataclass(frozen=True)
class Speak:
    """Write a row as a recogniser would: lower case, no punctuation, and numbers and times in words."""

    rate: float = 1.0
    language: Language = ENGLISH

    def __call__(self, utterance: Utterance, rng: Random) -> Utterance:
        if rng.random() >= self.rate:
            return utterance
        runs = (list(run) for _, run in groupby(utterance.words, lambda word: word.slot))
        spoken = utterance.apply(
            Replace(run[0], self.language.say(utterance.text[run[0].start : run[-1].end], rng), through=run[-1])
            for run in runs
        )
        return spoken if spoken.text else utterance
