"""What every back end gives."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np


class Outputs(NamedTuple):
    """For one input: `logits` [labels], `slot_logits` [tokens, tags] and `scope` [3], if the model has them."""

    logits: np.ndarray | None = None
    slot_logits: np.ndarray | None = None
    scope: np.ndarray | None = None

    @classmethod
    def of(cls, batch: Mapping[str, np.ndarray], row: int, tokens: int) -> "Outputs":
        """One row of a batch, without its padding."""
        return cls(**{name: part[row, :tokens] if name == "slot_logits" else part[row] for name, part in batch.items()})


Backend = Callable[[Sequence[Sequence[int]]], list[Outputs]]
