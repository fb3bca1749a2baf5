"""Whether a generated row still makes its request, in words that someone might say. The paper has neither check."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from embrace_core.languages import ENGLISH
from embrace_core.utterance import Utterance
from perturbation_aug.pssat.intent_words import LEAST_ROWS, MOSTLY, IntentWords, Labelled, plain

RAREST_WORD = -13.0  # a log probability
_STRAY_MARKS = re.compile(r"\s[,.?!]|[,.?!]\s*[,.?!]")


def context_of(utterance: Utterance) -> list[str]:
    """Its words, with an empty one for each word of a slot."""
    return [plain(word) if word.slot is None else "" for word in utterance.words]


def _cues(utterance: Utterance) -> Iterator[tuple[str, str]]:
    """Each slot's name, with the context word before it."""
    for slot in utterance.slots:
        before = [word for word in utterance.words if word.end <= slot.start][-1:]
        if before and before[0].slot is None:
            yield before[0].text.lower(), slot.name


def _points_to_one(slots: Counter[str]) -> bool:
    return max(slots.values()) >= max(LEAST_ROWS, MOSTLY * slots.total())


class Sense:
    """Learnt from the original rows, each with its label or None."""

    def __init__(self, originals: Sequence[Labelled]) -> None:
        self._intent_words = IntentWords(originals)
        self._words = {word for _, utterance in originals for word in context_of(utterance)}
        self._pairs = {pair for _, utterance in originals for pair in pairwise(context_of(utterance))}
        after: dict[str, Counter[str]] = defaultdict(Counter)
        for _, utterance in originals:
            for word, name in _cues(utterance):
                after[word][name] += 1
        self._slots = {word: slots for word, slots in after.items() if _points_to_one(slots)}

    def _says(self, label: object, utterance: Utterance) -> bool:
        return any(self._intent_words.points_to(label, word) for word in context_of(utterance))

    def loses_the_request(self, label: object, original: Utterance | None, new: Utterance) -> bool:
        """No word is left that points to its intent, or a slot now follows a word that points to another slot."""
        if label is not None and original and self._says(label, original) and not self._says(label, new):
            return True
        return any(word in self._slots and not self._slots[word][name] for word, name in _cues(new))

    def is_unsayable(self, original: Utterance | None, new: Utterance) -> bool:
        """It has stray marks, a doubled or very rare word, or two words that never go together."""
        if len(_STRAY_MARKS.findall(new.text)) > len(_STRAY_MARKS.findall(original.text if original else "")):
            return True
        words = context_of(new)
        if any(ENGLISH.log_probability(word) < RAREST_WORD for word in set(words) - self._words if word.isalpha()):
            return True
        fresh = (pair for pair in pairwise(words) if all(map(str.isalpha, pair)) and pair not in self._pairs)
        return any(
            first == second or ENGLISH.log_probability(second, first) < ENGLISH.log_probability(second) - 1
            for first, second in fresh
        )
