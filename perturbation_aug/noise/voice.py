from dataclasses import dataclass
from random import Random

from embrace_core.languages import ENGLISH, Language
from embrace_core.utterance import Utterance
from perturbation_aug.noise.contract import Chain
from perturbation_aug.noise.drop_words import DropWords
from perturbation_aug.noise.fillers import Fillers
from perturbation_aug.noise.mishear import Mishear
from perturbation_aug.noise.modern import Modern
from perturbation_aug.noise.speak import Speak
from perturbation_aug.noise.typos import Typos

MODERN_RATES = (0.02, 0.45)  # the range of its word error rate, at the default strength
DEFAULT_RATE = 0.9


@dataclass(frozen=True)
class Voice:
    """Imitate a speech recogniser, with no audio.

    The user's recogniser is unknown, so a share of the rows get a modern one and the others an old one, each at its
    own strength up to `rate`. With `varied` off, all get the old one at `rate`.
    """

    rate: float = DEFAULT_RATE
    varied: bool = True
    language: Language = ENGLISH
    modern_share: float = 0.5

    def __call__(self, utterance: Utterance, rng: Random) -> Utterance:
        if not self.rate:
            return utterance
        language = self.language
        if self.varied and rng.random() < self.modern_share:
            return Modern(rng.uniform(*MODERN_RATES) * self.rate / DEFAULT_RATE, language)(utterance, rng)
        strength = self.rate * max(rng.uniform(-0.1, 1), 0) if self.varied else self.rate
        if not language.has_lexicon:
            return Chain((Speak(1, language), Typos(0.4 * strength)))(utterance, rng)
        steps = (
            Speak(1, language),
            DropWords(0.2 * strength, 3, language),
            Mishear(strength, language),
            Fillers(min(0.2 * strength, 0.04), language),
        )
        return Chain(steps)(utterance, rng)
