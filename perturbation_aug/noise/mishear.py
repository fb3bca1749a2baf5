from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from random import Random

from embrace_core.languages import ENGLISH, Language
from embrace_core.utterance import Replace, Utterance, Word
from perturbation_aug.channel.channel import builtin_channel
from perturbation_aug.channel.sounds import sound_alikes

_RARE = -12  # a log probability


def can_mishear(word: Word, language: Language) -> bool:
    return word.text[0].isalnum() and len(word.text) < 40 and bool(language.pronounce(word.text))


@lru_cache(maxsize=50_000)
def _is_rare(word: str, language: Language) -> bool:
    return language.log_probability(word.lower()) < _RARE


@dataclass(frozen=True)
class Mishear:
    """Swap runs of words for others that sound like them, splitting and merging words. Rare words go wrong more."""

    rate: float = 0.2
    language: Language = ENGLISH

    def __call__(self, utterance: Utterance, rng: Random) -> Utterance:
        return utterance.apply(self._edits(utterance.words, rng)) if self.rate else utterance

    def _edits(self, words: tuple[Word, ...], rng: Random) -> Iterator[Replace]:
        at, language = 0, self.language
        while at < len(words):
            run = [words[at]]
            if rng.random() < self.rate * (2 if _is_rare(run[0].text, language) else 1) and can_mishear(
                run[0], language
            ):
                for following in words[at + 1 : at + 3]:
                    if following.slot != run[0].slot or rng.random() > 0.5 or not can_mishear(following, language):
                        break
                    run.append(following)
                said = " ".join([word.text for word in run]).lower()
                heard = sound_alikes(builtin_channel("sphinx"), language).mishear(said, 2 * self.rate, rng)
                yield Replace(run[0], heard, through=run[-1])
            at += len(run)
