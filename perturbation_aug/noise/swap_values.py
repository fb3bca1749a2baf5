from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from embrace_core.utterance import Utterance

LISTED_SHARE = 0.6


@dataclass(frozen=True)
class SwapValues:
    """Give a slot another of its values, so that a tagger cannot learn whole sentences by heart.

    `values` are those of other rows, and `listed` those that only the user's lists have.
    """

    values: dict[str, list[str]]
    rate: float = 0.5
    listed: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @classmethod
    def from_pool(cls, pool: Iterable[Utterance], rate: float = 0.5) -> "SwapValues":
        values: dict[str, list[str]] = {}
        for utterance in pool:
            for slot in utterance.slots:
                values.setdefault(slot.name, []).append(utterance.value(slot))
        return cls(values, rate)

    def __call__(self, utterance: Utterance, rng: Random) -> Utterance:
        swapped = {}
        for number, slot in enumerate(utterance.slots):
            if slot.name in self.values and rng.random() < self.rate:
                listed = self.listed.get(slot.name)
                value = rng.choice(listed if listed and rng.random() < LISTED_SHARE else self.values[slot.name])
                if value != utterance.value(slot):
                    swapped[number] = value
        return utterance.with_values(swapped)
