"""What every back end gives."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np


class Outputs(NamedTuple):
    """For one input: what the model has of these."""

    logits: np.ndarray | None = None  # [labels]
    slot_logits: np.ndarray | None = None  # [tokens, tags]
    scope: np.ndarray | None = None  # [3]
    role_logits: np.ndarray | None = None  # [tokens, roles]
    mean_logits: np.ndarray | None = None  # [labels]

    @classmethod
    def of(cls, batch: Mapping[str, np.ndarray], row: int, tokens: int) -> "Outputs":
        """One row of a batch, without its padding."""
        return cls(**{name: part[row, :tokens] if part.ndim == 3 else part[row] for name, part in batch.items()})


Backend = Callable[[Sequence[Sequence[int]]], list[Outputs]]
