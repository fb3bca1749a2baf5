"""What the model makes of each word of a text, beside its slot."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import compress, groupby
from typing import NamedTuple

import numpy as np

from embrace_bert.understanding.slots import Place
from embrace_core.roles import CORRECTION, UNEXPLAINED

_LEAST = 1e-9
_DOUBTFUL = {*UNEXPLAINED, CORRECTION}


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

    def of(self, roles: Collection[str]) -> list[float]:
        """For each word, the probability of any of these roles."""
        return (self.probabilities @ [name in roles for name in self.names]).tolist()

    def _runs(self, chosen: Sequence[bool]) -> list[Place]:
        groups = groupby(zip(self.words, chosen, strict=True), key=lambda pair: pair[1])
        runs = ([word for word, _ in run] for is_chosen, run in groups if is_chosen)
        return [Place(run[0].start, run[-1].end) for run in runs]

    def _likely(self, roles: Collection[str]) -> list[bool]:
        return [each > 0.5 for each in self.of(roles)]

    def words_with(self, *roles: str) -> list[Place]:
        """The words that most likely have one of these roles."""
        return list(compress(self.words, self._likely(roles)))

    def stretches(self, *roles: str) -> list[Place]:
        """The runs of such words."""
        return self._runs(self._likely(roles))

    def doubt(self, explained: Sequence[Place], taken: Collection[str]) -> Doubt | None:
        """A sign of a correction that is still here is as little understood as an unexplained one."""
        counted = [not any(each.holds(word) for each in explained) for word in self.words]
        if not any(counted):
            return None
        roles = [role for role in self.names if role in _DOUBTFUL and role not in taken]
        clipped = (min(max(each, _LEAST), 1 - _LEAST) for each in self.of(roles))
        doubts = [each if is_counted else 0 for each, is_counted in zip(clipped, counted, strict=True)]
        worst = max(doubts)
        word = self.words[doubts.index(worst)]
        place = next(run for run in self._runs([each >= worst / 2 for each in doubts]) if run.holds(word))
        totals = dict(zip(self.names, list(map(place.holds, self.words)) @ self.probabilities, strict=True))
        return Doubt(place, max(roles, key=totals.__getitem__), math.log(sum(each / (1 - each) for each in doubts)))
