from dataclasses import dataclass
from random import Random

from embrace_core.languages import ENGLISH, Language
from embrace_core.utterance import Insert, Utterance


@dataclass(frozen=True)
class Courtesies:
    """Wrap a request as people do, as in "could you ... please". A question stays as it is."""

    rate: float = 1.0
    language: Language = ENGLISH

    def __call__(self, utterance: Utterance, rng: Random) -> Utterance:
        words, ways = utterance.words, self.language.words["courtesies"]
        if (
            not words
            or not ways
            or words[0].text.lower() in self.language.words["question_words"]
            or rng.random() >= self.rate
        ):
            return utterance
        before, _, after = rng.choice(ways).partition("{}")
        return utterance.apply([Insert(words[0], before), Insert(None, after.lstrip(","))])
