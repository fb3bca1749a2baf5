from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from perturbation_aug.channel.channel import builtin_channel
from perturbation_aug.channel.lexicon import log_probability, pronounce
from perturbation_aug.utterance import Replace, Utterance, Word


def can_mishear(word: Word) -> bool:
    return word.text[0].isalnum() and len(word.text) < 40 and bool(pronounce(word.text))


@dataclass(frozen=True)
class Mishear:
    """Swap runs of words for others that sound like them, splitting and merging words. Rare words go wrong more."""

    rate: float = 0.2

    def __call__(self, utterance: Utterance, rng: Random) -> Utterance:
        return utterance.apply(self._edits(utterance.words, rng)) if self.rate else utterance

    def _edits(self, words: tuple[Word, ...], rng: Random) -> Iterator[Replace]:
        clarity = 2 - self.rate
        at, previous = 0, "<s>"
        while at < len(words):
            run = [words[at]]
            heard = run[0].text.lower()
            rarity = 2 if log_probability(heard) < -12 else 1
            if rng.random() < rarity * self.rate and can_mishear(run[0]):
                for following in words[at + 1 : at + 3]:
                    if following.slot != run[0].slot or rng.random() > 0.35 or not can_mishear(following):
                        break
                    run.append(following)
                heard = builtin_channel().sounds.mishear(
                    " ".join(word.text.lower() for word in run), previous, clarity, rng
                )
                yield Replace(run[0], heard, through=run[-1])
            at, previous = at + len(run), heard.rpartition(" ")[2]
