from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from random import Random

from embrace_core.languages import ENGLISH, Language
from embrace_core.utterance import Replace, Utterance, Word
from perturbation_aug.channel.channel import Channel
from perturbation_aug.channel.sounds import sound_alikes
from perturbation_aug.noise.mishear import can_mishear
from perturbation_aug.noise.speak import Speak

# The weight of backing off, for each distinct outcome. Tuned on held-out Snips transcripts.
_PAIR_BACK_OFF = 0.7
_WORD_BACK_OFF = 0.3


def _draw(outcomes: Mapping[str, int] | None, back_off: float, rng: Random) -> str | None:
    """Draw a seen outcome, or None to back off. Few and varied outcomes back off more (Witten-Bell)."""
    if not outcomes:
        return None
    return rng.choices([*outcomes, None], [*outcomes.values(), back_off * len(outcomes)])[0]


@dataclass(frozen=True)
class Fitted:
    """Make the errors of the recogniser that a channel was fitted on: by word pair, else by word, else by sound."""

    channel: Channel
    rate: float = 1.0
    language: Language = ENGLISH

    def __call__(self, utterance: Utterance, rng: Random) -> Utterance:
        if rng.random() >= self.rate:
            return utterance
        spoken = Speak(language=self.language)(utterance, rng)
        return spoken.apply(self._edits(spoken.words, rng))

    def _edits(self, words: tuple[Word, ...], rng: Random) -> Iterator[Replace]:
        at = 0
        while at < len(words):
            word = words[at]
            pair = _draw(
                self.channel.pairs.get(" ".join(each.text for each in words[at : at + 2])), _PAIR_BACK_OFF, rng
            )
            if pair is not None:
                outcomes = pair.split(" | ", 1)
            elif (outcome := _draw(self.channel.words.get(word.text), _WORD_BACK_OFF, rng)) is not None:
                outcomes = [outcome]
            elif rng.random() < self._error_rate(word.text) and can_mishear(word, self.language):
                outcomes = [sound_alikes(self.channel, self.language).mishear(word.text, 1, rng)]
            else:
                outcomes = [word.text]
            yield from map(Replace, words[at : at + 2], outcomes)
            at += len(outcomes)

    def _error_rate(self, word: str) -> float:
        outcomes = self.channel.words.get(word, {})
        seen = sum(outcomes.values())
        return (seen - outcomes.get(word, 0) + self.channel.unseen_error_rate) / (seen + 1)
