"""What the model makes of each word of a text, beside its slot."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from embrace_bert.understanding.slots import Place
from embrace_core.roles import CORRECTION, UNEXPLAINED

_LEAST = 1e-9


class Doubt(NamedTuple):
    """The words that are likeliest to be unexplained, their role, and the log odds that any word is."""

    place: Place
    role: str
    log_odds: float


@dataclass(frozen=True)
class Roles:
    """`probabilities` is [words, roles]. Marks are no words."""

    words: Sequence[Place]
    probabilities: np.ndarray
    names: Sequence[str]

    def of(self, roles: Collection[str]) -> np.ndarray:
        """For each word, the probability of any of these roles."""
        return self.probabilities[:, [name in roles for name in self.names]].sum(1)

    def _runs(self, chosen: np.ndarray) -> list[Place]:
        edges = np.flatnonzero(np.diff([0, *chosen.astype(int), 0])).reshape(-1, 2).tolist()
        return [Place(self.words[first].start, self.words[stop - 1].end) for first, stop in edges]

    def stretches(self, *roles: str) -> list[Place]:
        """The runs of words that most likely have one of these roles."""
        return self._runs(self.of(roles) > 0.5)

    def doubt(self, explained: Sequence[Place], taken: Collection[str]) -> Doubt | None:
        """A sign of a correction that is still here is as little understood as an unexplained one."""
        counted = np.array([not any(each.holds(word) for each in explained) for word in self.words], bool)
        if not counted.any():
            return None
        roles = [role for role in (*UNEXPLAINED, CORRECTION) if role not in taken]
        each = self.of(roles).clip(_LEAST, 1 - _LEAST)
        odds = each / (1 - each) * counted
        word = self.words[worst := int(odds.argmax())]
        place = next(run for run in self._runs(counted & (each >= each[worst] / 2)) if run.holds(word))
        totals = self.probabilities[[place.holds(word) for word in self.words]].sum(0)
        role = max((name for name in self.names if name in roles), key=lambda name: totals[self.names.index(name)])
        return Doubt(place, role, float(np.log(odds.sum())))
