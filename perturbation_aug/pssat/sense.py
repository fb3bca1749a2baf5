"""Whether a generated row still makes its request, in words that someone might say. The paper has neither check."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from embrace_core.languages import ENGLISH
from embrace_core.utterance import Utterance

MOSTLY = 0.6  # of a word's rows, the share that one intent or slot must have for the word to point to it
LEAST_ROWS = 2
RAREST_WORD = -13.0  # a log probability
_STRAY_MARKS = re.compile(r"\s[,.?!]|[,.?!]\s*[,.?!]")

Labelled = tuple[object, Utterance]


def _context(utterance: Utterance) -> list[str]:
    """Its words, with an empty one for each word of a slot."""
    return [word.text.lower().strip(".,?!") if word.slot is None else "" for word in utterance.words]


def _cues(utterance: Utterance) -> Iterator[tuple[str, str]]:
    """Each slot's name, with the context word before it."""
    for slot in utterance.slots:
        before = [word for word in utterance.words if word.end <= slot.start][-1:]
        if before and before[0].slot is None:
            yield before[0].text.lower(), slot.name


def _pointing(counts: dict[str, Counter[object]]) -> dict[str, object]:
    best = {word: (found.most_common(1)[0], found.total()) for word, found in counts.items()}
    return {word: goal for word, ((goal, count), total) in best.items() if count >= max(LEAST_ROWS, MOSTLY * total)}


class Sense:
    """Learnt from the original rows, each with its label or None."""

    def __init__(self, originals: Sequence[Labelled]) -> None:
        labels: dict[str, Counter[object]] = defaultdict(Counter)
        self._slots: dict[str, Counter[object]] = defaultdict(Counter)
        self._pairs = {pair for _, utterance in originals for pair in pairwise(_context(utterance))}
        for label, utterance in originals:
            for word in set(_context(utterance)) - {""}:
                labels[word][label] += 1
            for word, name in _cues(utterance):
                self._slots[word][name] += 1
        self._words, self._slot_of = set(labels), _pointing(self._slots)
        self._label_of = _pointing(labels) if len({label for label, _ in originals}) > 1 else {}

    def _says(self, label: object, utterance: Utterance) -> bool:
        return any(word in self._label_of and self._label_of[word] == label for word in _context(utterance))

    def loses_the_request(self, label: object, original: Utterance | None, new: Utterance) -> bool:
        """No word is left that points to its intent, or a slot now follows a word that points to another slot."""
        if label is not None and original and self._says(label, original) and not self._says(label, new):
            return True
        return any(word in self._slot_of and not self._slots[word][name] for word, name in _cues(new))

    def is_unsayable(self, original: Utterance | None, new: Utterance) -> bool:
        """It has stray marks, a doubled or very rare word, or two words that never go together."""
        if len(_STRAY_MARKS.findall(new.text)) > len(_STRAY_MARKS.findall(original.text if original else "")):
            return True
        words = _context(new)
        if any(ENGLISH.log_probability(word) < RAREST_WORD for word in set(words) - self._words if word.isalpha()):
            return True
        fresh = (pair for pair in pairwise(words) if all(map(str.isalpha, pair)) and pair not in self._pairs)
        return any(
            first == second or ENGLISH.log_probability(second, first) < ENGLISH.log_probability(second) - 1
            for first, second in fresh
        )
