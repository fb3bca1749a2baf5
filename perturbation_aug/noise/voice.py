from dataclasses import dataclass
from random import Random

from perturbation_aug.languages import ENGLISH, Language
from perturbation_aug.noise.contract import Chain
from perturbation_aug.noise.drop_words import DropWords
from perturbation_aug.noise.fillers import Fillers
from perturbation_aug.noise.mishear import Mishear
from perturbation_aug.noise.speak import Speak
from perturbation_aug.utterance import Utterance


@dataclass(frozen=True)
class Voice:
    """Imitate a speech recogniser, with no audio.

    The user's recogniser is unknown, so each row gets its own strength between 0 and `rate`, unless `varied` is off.
    """

    rate: float = 0.9
    varied: bool = True
    language: Language = ENGLISH

    def __call__(self, utterance: Utterance, rng: Random) -> Utterance:
        if not self.rate:
            return utterance
        strength = self.rate * max(rng.uniform(-0.1, 1), 0) if self.varied else self.rate
        steps = (
            Speak(1, self.language),
            DropWords(0.2 * strength, 3, self.language),
            Mishear(strength, self.language),
            Fillers(min(0.2 * strength, 0.04), self.language),
        )
        return Chain(steps)(utterance, rng)
