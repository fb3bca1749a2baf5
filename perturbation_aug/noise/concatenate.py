from dataclasses import dataclass
from random import Random

from embrace_core.utterance import Utterance


@dataclass(frozen=True)
class Concatenate:
    """Append two other utterances with their slots. The label stays the first one's, so this is for slot data."""

    pool: tuple[Utterance, ...]
    rate: float = 1.0

    def __call__(self, utterance: Utterance, rng: Random) -> Utterance:
        if self.pool and rng.random() < self.rate:
            for other in rng.choices(self.pool, k=2):
                utterance = utterance.followed_by(other)
        return utterance
