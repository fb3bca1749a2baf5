"""How likely the tagger finds it that a stretch of words is some slot."""

from functools import cached_property

import numpy as np

from embrace_bert.models.spans import MARKS, in_one_number
from embrace_bert.understanding.candidates.forms import letters_of
from embrace_bert.understanding.readings import Tagged
from embrace_bert.understanding.slots import FreeSlot
from embrace_core.languages import Language

MOST_UNITS = 12
# The tagger is overconfident, so its probabilities are smoothed. Tuned on the barista dev rows.
ANY_TAG = 0.002
OTHER_SLOT = 0.06  # the share that a word keeps when it is a slot, but of another name
OTHER_BORDER = 0.1  # and when it continues the slot in place of opening it, or the reverse
LONGER_FIRST = 0.5  # so that a whole slot is tried before its pieces
FURTHEST_BEHIND = 11.0  # in nats, behind the tagger's own choice

# The first unit of a stretch, and the one after its last.
Stretch = tuple[int, int]


class StretchScores:
    """The tagger's smoothed log probabilities, summed over stretches of units. Punctuation is free either way."""

    def __init__(self, tagged: Tagged, language: Language) -> None:
        self.tagged, text, units = tagged, tagged.text, tagged.units
        self._is_word = np.array([text[unit.start : unit.end] not in MARKS for unit in units])
        outside, begins, inside = (
            tagged.probabilities[:, :1],
            tagged.probabilities[:, 1::2],
            tagged.probabilities[:, 2::2],
        )
        self._in_slot = begins + inside
        floor = ANY_TAG + OTHER_SLOT * (1 - outside)
        log_outside = np.log(outside + ANY_TAG)
        self._opens = (np.log(begins + OTHER_BORDER * inside + floor) - log_outside) * self._is_word[:, None]
        continues = (np.log(inside + OTHER_BORDER * begins + floor) - log_outside) * self._is_word[:, None]
        self._continued = np.vstack([np.zeros_like(continues[:1]), continues.cumsum(0)])
        self._best = np.append(0, np.maximum(np.maximum(self._opens, continues).max(1), 0).cumsum())
        self.without_slots = float(log_outside[self._is_word].sum())
        self._language = language

    @cached_property
    def stretches(self) -> tuple[np.ndarray, np.ndarray]:
        """The first and the stop of each run of units that begins and ends in a word, and cuts no number in two."""
        text, units = self.tagged.text, self.tagged.units
        words = np.flatnonzero(self._is_word).tolist()
        firsts = [at for at in words if at < 2 or not in_one_number(text, units[at - 2].end, units[at].start)]
        lasts = [
            at for at in words if at + 2 >= len(units) or not in_one_number(text, units[at].end, units[at + 2].start)
        ]
        pairs = [(first, last + 1) for first in firsts for last in lasts if 0 <= last - first < MOST_UNITS]
        first, stop = np.array(pairs, int).reshape(-1, 2).T
        return first, stop

    @cached_property
    def spelt(self) -> dict[Stretch, str]:
        """The letters of each stretch as it is said."""
        text, (firsts, stops) = self.tagged.text, self.stretches
        said = [letters_of(text[unit.start : unit.end], self._language) for unit in self.tagged.units]
        pairs = zip(firsts.tolist(), stops.tolist(), strict=True)
        return {(first, stop): "".join(said[first:stop]) for first, stop in pairs}

    def units_of(self, slot: FreeSlot) -> Stretch:
        inside = [at for at, unit in enumerate(self.tagged.units) if unit.start < slot.end and slot.start < unit.end]
        words = [at for at in inside if self._is_word[at]] or inside
        return words[0], words[-1] + 1

    def gain(self, slot: int, first: int, stop: int) -> float:
        return float(self._opens[first, slot] + self._continued[stop, slot] - self._continued[first + 1, slot])

    @cached_property
    def _behind(self) -> np.ndarray:
        """[stretches, slots]: how much each loses against the tagger's own choice for those words."""
        first, stop = self.stretches
        gains = self._opens[first] + self._continued[stop] - self._continued[first + 1]
        return (self._best[stop] - self._best[first])[:, None] - gains - LONGER_FIRST * np.maximum(gains, 0)

    def likeliest(self, slot: int, most: int) -> list[Stretch]:
        """The stretches that the tagger finds least unlikely as this slot."""
        (first, stop), behind = self.stretches, self._behind[:, slot]
        chosen = behind.argsort(kind="stable")[:most]
        chosen = chosen[behind[chosen] < FURTHEST_BEHIND]
        return list(zip(first[chosen].tolist(), stop[chosen].tolist(), strict=True))

    def least_probability(self, slot: int, first: int, stop: int) -> float:
        words = [at for at in range(first, stop) if self._is_word[at]] or range(first, stop)
        return min(1.0, *(float(self._in_slot[at, slot]) for at in words))
