"""The words that say a row's intent. They are never masked, or "rate this book" might become "buy this book"."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from embrace_core.languages import ENGLISH
from embrace_core.utterance import Utterance, Word
from perturbation_aug.noise.deciding import DecidingWords

MOSTLY, LEAST_ROWS = 0.6, 2  # of a word's rows, the share and the number that one intent must have
LIKELIER = 2  # and how many times as often that intent's rows must have it as the others

Labelled = tuple[object, Utterance]


def plain(word: Word) -> str:
    return word.text.lower().strip(".,?!")


class IntentWords:
    """Learnt from rows, each with its label or None."""

    def __init__(self, rows: Sequence[Labelled]) -> None:
        self._labelled = [(str(label), utterance) for label, utterance in rows if label is not None]
        self._sizes = Counter(label for label, _ in self._labelled)
        self._rows: dict[str, Counter[str]] = defaultdict(Counter)
        for label, utterance in self._labelled:
            for word in set(map(plain, utterance.context_words)):
                self._rows[word][label] += 1

    @cached_property
    def _deciding(self) -> Mapping[str, Collection[str]]:
        return DecidingWords(self._labelled, ENGLISH).of

    def points_to(self, label: object, word: str) -> bool:
        """Most rows with the word have that intent, and not only because most rows do."""
        own, every = self._rows[word][str(label)], self._rows[word].total()
        size, others = self._sizes[str(label)], self._sizes.total() - self._sizes[str(label)]
        return own >= max(LEAST_ROWS, MOSTLY * every) and own * others > LIKELIER * (every - own) * size

    def positions_in(self, label: object, utterance: Utterance) -> set[int]:
        """Of its most telling word, the next if that points to the intent, and all that tell it from a like one."""
        if label is None:
            return set()

        def telling(word: Word) -> tuple[bool, float]:
            rows = self._rows[plain(word)]
            is_a_candidate = self.points_to(label, plain(word)) or plain(word) not in ENGLISH.words["function_words"]
            return is_a_candidate, rows[str(label)] / (rows.total() + 1)

        words, deciding = sorted(utterance.context_words, key=telling, reverse=True), self._deciding.get(str(label), ())
        second = [word for word in words[1:2] if self.points_to(label, plain(word))]
        return {word.position for word in (*words[:1], *second, *(each for each in words if plain(each) in deciding))}
