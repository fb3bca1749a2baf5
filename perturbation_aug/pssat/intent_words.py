"""The words that say a row's intent. They are never masked, or "rate this book" might become "buy this book"."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from embrace_core.languages import ENGLISH
from embrace_core.utterance import Utterance, Word
from perturbation_aug.noise.deciding import DecidingWords

MOSTLY, LEAST_ROWS = 0.6, 2  # of a word's rows, the share and the number that one intent must have

Labelled = tuple[object, Utterance]


def plain(word: Word) -> str:
    return word.text.lower().strip(".,?!")


class IntentWords:
    """Learnt from rows, each with its label or None. With fewer than two intents, no word says one."""

    def __init__(self, rows: Sequence[Labelled]) -> None:
        labelled = [(str(label), utterance) for label, utterance in rows if label is not None]
        self._has_a_choice = len({label for label, _ in labelled}) > 1
        self._deciding = {label: sorted(words) for label, words in sorted(DecidingWords(labelled, ENGLISH).of.items())}
        self._rows: dict[str, Counter[str]] = defaultdict(Counter)
        for label, utterance in labelled:
            for word in dict.fromkeys(map(plain, utterance.context_words)):
                self._rows[word][label] += 1

    def points_to(self, label: object, word: str) -> bool:
        rows = self._rows.get(word, Counter())
        return self._has_a_choice and rows[str(label)] >= max(LEAST_ROWS, MOSTLY * rows.total())

    def positions_in(self, label: object, utterance: Utterance) -> set[int]:
        """Of those that point to the intent or tell it from a like one, and in any case of the most telling."""
        if label is None or not self._has_a_choice or not (words := utterance.context_words):
            return set()

        def share(word: Word) -> float:
            rows = self._rows.get(plain(word), Counter())
            return rows[str(label)] / (rows.total() + 1)

        deciding = self._deciding.get(str(label), ())
        saying = (word for word in words if self.points_to(label, plain(word)) or plain(word) in deciding)
        return {word.position for word in (max(words, key=share), *saying)}
