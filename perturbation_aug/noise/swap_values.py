from collections.abc import Iterable
from dataclasses import dataclass
from random import Random

from perturbation_aug.utterance import Replace, Utterance


@dataclass(frozen=True)
class SwapValues:
    """Give a slot a value that it has in another row, so that a tagger cannot learn whole sentences by heart."""

    values: dict[str, list[str]]
    rate: float = 0.5

    @classmethod
    def from_pool(cls, pool: Iterable[Utterance], rate: float = 0.5) -> "SwapValues":
        values: dict[str, list[str]] = {}
        for utterance in pool:
            for slot in utterance.slots:
                values.setdefault(slot.name, []).append(utterance.value(slot))
        return cls(values, rate)

    def __call__(self, utterance: Utterance, rng: Random) -> Utterance:
        edits = []
        for number, slot in enumerate(utterance.slots):
            if slot.name in self.values and rng.random() < self.rate:
                words = [word for word in utterance.words if word.slot == number]
                edits.append(Replace(words[0], rng.choice(self.values[slot.name]), through=words[-1]))
        return utterance.apply(edits)
