from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from random import Random

from perturbation_aug.channel.channel import builtin_channel
from perturbation_aug.channel.lexicon import log_probability, pronounce
from perturbation_aug.utterance import Replace, Utterance, Word


def can_mishear(word: Word) -> bool:
    return word.text[0].isalnum() and len(word.text) < 40 and bool(pronounce(word.text))


@lru_cache(maxsize=50_000)
def _is_rare(word: str) -> bool:
    return log_probability(word.lower()) < -12


@dataclass(frozen=True)
class Mishear:
    """Swap runs of words for others that sound like them, splitting and merging words. Rare words go wrong more."""

    rate: float = 0.2

    def __call__(self, utterance: Utterance, rng: Random) -> Utterance:
        return utterance.apply(self._edits(utterance.words, rng)) if self.rate else utterance

    def _edits(self, words: tuple[Word, ...], rng: Random) -> Iterator[Replace]:
        at = 0
        while at < len(words):
            run = [words[at]]
            if rng.random() < self.rate * (2 if _is_rare(run[0].text) else 1) and can_mishear(run[0]):
                for following in words[at + 1 : at + 3]:
                    if following.slot != run[0].slot or rng.random() > 0.5 or not can_mishear(following):
                        break
                    run.append(following)
                said = " ".join([word.text for word in run]).lower()
                yield Replace(run[0], builtin_channel().sounds.mishear(said, 2 * self.rate, rng), through=run[-1])
            at += len(run)
