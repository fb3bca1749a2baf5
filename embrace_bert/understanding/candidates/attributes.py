"""Which of a list's entries meet some conditions. A name may be shared by thousands, so this works on arrays."""

from collections.abc import Sequence

import numpy as np

from embrace_core.senses import Condition
from embrace_core.slot_values import WHAT_IT_IS, Listed
from embrace_core.written_values import folded

_LACKING = 0


class AttributeTable:
    """Entries go by their number in the list. `places` are the values of the attributes that tell like things apart."""

    def __init__(self, listed: Listed) -> None:
        self._codes: dict[str, int] = {}
        self._columns = {name: np.zeros(len(listed.entries), np.int32) for name in listed.attribute_names}
        for number, entry in enumerate(listed.entries):
            for name, value in entry.attributes:
                self._columns[name][number] = self._codes.setdefault(folded(value), len(self._codes) + 1)
        self.places = {
            folded(value)
            for entry in listed.entries
            for name, value in entry.attributes
            if name not in WHAT_IT_IS and not value.isdigit()
        }

    def meeting(self, conditions: Sequence[Condition], numbers: Sequence[int]) -> list[int]:
        left = np.asarray(numbers, np.int32)
        for condition in conditions:
            codes = np.full(len(left), _LACKING)
            for name in condition.names:
                codes = (
                    np.where(codes == _LACKING, self._columns[name][left], codes) if name in self._columns else codes
                )
            is_among = np.isin(codes, [self._codes.get(value, -1) for value in condition.values])
            left = left[np.where(codes == _LACKING, not condition.said, is_among != condition.is_excluded)]
        return left.tolist()
