from dataclasses import dataclass
from random import Random

from embrace_core.languages import ENGLISH, Language
from embrace_core.languages.words import ChatterWords
from embrace_core.utterance import Insert, Utterance


def _aside(words: ChatterWords, rng: Random) -> str:
    if rng.random() < 0.5:
        return rng.choice(words["asides"])
    return f"{rng.choice(words['subjects'])} {rng.choice(words['predicates'])}"


@dataclass(frozen=True)
class Chatter:
    """Put an irrelevant opener before the request, and sometimes an aside after it."""

    rate: float = 1.0
    language: Language = ENGLISH

    def __call__(self, utterance: Utterance, rng: Random) -> Utterance:
        if rng.random() >= self.rate or not utterance.words:
            return utterance
        words = self.language.words["chatter"]
        if rng.random() < 0.6:
            opener = rng.choice(words["openers"])
        else:
            opener = _aside(words, rng) + rng.choice(words["transitions"])
        closer = f"{rng.choice(words['links'])} {_aside(words, rng)}" if rng.random() < 0.5 else ""
        return utterance.apply([Insert(utterance.words[0], opener), Insert(None, closer)])
