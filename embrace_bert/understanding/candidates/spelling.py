"""Which entries of a list some spelt letters stand for. The costs are in nats, chosen on the dev rows of EVI."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from embrace_bert.understanding.candidates.letters import SYMBOLS, Choices, choices_in, confusions, symbols_of
from embrace_core.languages import Language
from embrace_core.recent import recent_answers
from embrace_core.slot_values import Listed

ADDED, LOST, LOST_IF_DOUBLE = 4.0, 3.5, 1.5
# What each symbol speaks for its entry. The letters of a name are easier to guess than those of a code.
GAIN_IN_A_NAME, GAIN_IN_A_CODE = 2.0, 3.2
ONLY_A_PART, ANOTHER_NAME = 3.0, 6.0
SHORTLIST, SHORTEST_PART, LONGEST = 200, 3, 40
_CODE = re.compile(r"(?=.*\d)(?=.*[A-Z])[A-Z\d -]{4,}")


def are_codes(listed: Listed) -> bool:
    """Such as postcodes, which are spelt however they are written."""
    sample = [entry.names[0] for entry in listed.entries[:50]]
    return bool(sample) and all(map(_CODE.fullmatch, sample))


def _numbered(symbols: str) -> list[int]:
    return [SYMBOLS.index(each) for each in symbols]


class Spellings:
    """The letters of each name, and of each word of one."""

    def __init__(self, listed: Listed, language: Language) -> None:
        self._language, self._size = language, len(listed.entries)
        self._gain = GAIN_IN_A_CODE if are_codes(listed) else GAIN_IN_A_NAME
        owners: dict[tuple[str, bool], list[int]] = defaultdict(list)
        for number, entry in enumerate(listed.entries):
            for name in entry.names:
                words = name.split() if " " in name and self._gain == GAIN_IN_A_NAME and not listed.is_open else ()
                parts = (each for each in map(symbols_of, words) if len(each) >= SHORTEST_PART)
                for form in ((symbols_of(name), False), *((each, True) for each in parts)):
                    owners[form] += [number] if 0 < len(form[0]) <= LONGEST else []
        self._owners = {form: numbers for form, numbers in owners.items() if numbers}
        self._forms = list(self._owners)
        self._letters = [letters for letters, _ in self._forms]
        self.matches = recent_answers(self._matches, 2000)

    def _matches(self, text: str) -> list[tuple[Sequence[int], float]]:
        """Entries by their number, with their log odds against a name that the list lacks. The best first."""
        choices = choices_in(text, self._language)
        plainest = "".join(min(each, key=each.__getitem__) for each in choices)
        if not plainest or not self._forms:
            return []
        spelt_only = "".join(symbols for each in choices for symbols, cost in each.items() if not cost)
        likeness = cdist([plainest, spelt_only], self._letters, scorer=Indel.normalized_similarity).max(0)
        forms = [self._forms[at] for at in np.argsort(-likeness, kind="stable")[:SHORTLIST].tolist()]
        excess = self._costs(choices, [letters for letters, _ in forms]) - sum(min(each.values()) for each in choices)
        other = ANOTHER_NAME * self._is_another_name(plainest)
        found = [
            (
                self._owners[form],
                self._gain * len(form[0]) - cost - math.log(self._size) - ONLY_A_PART * form[1] - other,
            )
            for form, cost in zip(forms, excess.tolist(), strict=True)
        ]
        return sorted(found, key=lambda each: -each[1])

    def _is_another_name(self, letters: str) -> bool:
        """Two words of the list that no entry has together were most likely heard rightly."""
        halves = (((letters[:at], True), (letters[at:], True)) for at in range(len(letters)))
        return (letters, False) not in self._owners and any(all(map(self._owners.get, each)) for each in halves)

    def _costs(self, choices: Sequence[Choices], names: Sequence[str]) -> np.ndarray:
        """For each name, the cheapest way in which the words are its letters: an edit distance over all choices."""
        width, table = max(map(len, names)), confusions(self._language)
        meant = np.array([_numbered(name.ljust(width, "A")) for name in names])
        is_double = np.pad(meant[:, 1:] == meant[:, :-1], ((0, 0), (1, 0)))
        lost = np.pad(np.where(is_double, LOST_IF_DOUBLE, LOST).cumsum(1), ((0, 0), (1, 0)))

        def after(costs: np.ndarray, symbols: str) -> np.ndarray:
            for heard in _numbered(symbols[:LONGEST]):
                new = costs + ADDED
                np.minimum(new[:, 1:], costs[:, :-1] + table[heard][meant], out=new[:, 1:])
                costs = np.minimum.accumulate(new - lost, axis=1) + lost
            return costs

        costs = lost
        for each in choices:
            costs = np.minimum.reduce([after(costs, symbols) + cost for symbols, cost in each.items()])
        return costs[np.arange(len(names)), list(map(len, names))]
