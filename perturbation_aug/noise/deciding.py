"""Keep noise from teaching the wrong label: "unlock the door" must not become "lock the door" and stay `unlock`."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

import numpy as np
from rapidfuzz.distance import Levenshtein

from embrace_core.languages import Language
from embrace_core.languages.phones import features
from embrace_core.utterance import Utterance
from perturbation_aug.noise.contract import Noise

SMOOTHING = 0.1
SURE = 0.7  # the probability from which some words are taken to say an intent
LEAST_ROWS, LEAST_SHARE = 3, 0.4  # of an intent's rows with a word, how many must hang on it
TRACE = 0.5  # how like a lost word its mishearing must sound to still tell the intent
DRAWS = 4


class DecidingWords:
    """The words without which an intent's rows could be another's, by naive Bayes over the words outside slots."""

    def __init__(self, rows: Sequence[tuple[str, Utterance]], language: Language) -> None:
        self._language, self._labels = language, sorted({label for label, _ in rows})
        self._numbers = {label: number for number, label in enumerate(self._labels)}
        said = [(label, self._words(utterance)) for label, utterance in rows]
        self._columns = {word: at for at, word in enumerate(sorted({word for _, words in said for word in words}))}
        counts, sizes = (
            np.zeros((len(self._columns), len(self._labels)), np.float32),
            Counter(label for label, _ in rows),
        )
        for label, words in said:
            counts[[self._columns[word] for word in words], self._numbers[label]] += 1
        self._table = np.log(
            (counts + SMOOTHING) / (np.array([sizes[label] for label in self._labels], np.float32) + 1)
        )
        self.of = self._find(said, counts) if len(self._labels) > 1 else {}
        self._any = {word for words in self.of.values() for word in words}

    def _words(self, utterance: Utterance) -> list[str]:
        return sorted(set(self._language.say(utterance.context_text).split()))

    def _find(self, said: list[tuple[str, list[str]]], counts: np.ndarray) -> dict[str, set[str]]:
        hanging: Counter[tuple[str, str]] = Counter()
        for label, words in said:
            each = self._table[[self._columns[word] for word in words]]
            if words and _softmax(each.sum(0))[self._numbers[label]] >= SURE:
                without = _softmax(each.sum(0) - each)[:, self._numbers[label]]
                hanging.update((label, word) for word, left in zip(words, without, strict=True) if left < SURE)
        found = defaultdict(set)
        for (label, word), count in hanging.items():
            if count >= max(LEAST_ROWS, LEAST_SHARE * counts[self._columns[word], self._numbers[label]]):
                found[label].add(word)
        return dict(found)

    def _likeness(self, left: str, right: str) -> float:
        return Levenshtein.normalized_similarity(
            *(features(self._language.pronounce(word)) or word for word in (left, right))
        )

    def _has_trace(self, lost: str, new: set[str], others: set[str]) -> bool:
        """Whether a new word sounds like the lost one, and more so than like any that decides for the other intent."""
        return any(
            self._likeness(word, lost) >= max([TRACE, *(self._likeness(word, other) + 0.01 for other in others)])
            for word in new
        )

    def keeps_a_trace(self, clean: Utterance, noisy: Utterance) -> bool:
        """Whether a word that says something is still there, or one that sounds like it."""
        before, after = self._words(clean), set(self._words(noisy))
        telling = [word for word in before if word not in self._language.words["function_words"]] or before
        return any(self._has_trace(word, after, set()) for word in telling)

    def judge(self, label: str, clean: Utterance, noisy: Utterance) -> tuple[str, ...]:
        """The intents that the noisy row could mean: its own, its own and one more, or none as it now says another."""
        before, after = set(self._words(clean)), set(self._words(noisy))
        lost, gained = (
            (before - after) & self.of.get(label, set()),
            (after - before) & self._any - self.of.get(label, set()),
        )
        if label not in self._numbers or not (lost or gained):
            return (label,)
        probabilities = _softmax(
            self._table[[self._columns[word] for word in sorted(after) if word in self._columns]].sum(0)
        )
        own, probabilities[self._numbers[label]] = float(probabilities[self._numbers[label]]), -1
        other = self._labels[int(probabilities.argmax())]
        theirs = self.of.get(other, set()) - self.of.get(label, set())
        if gained & theirs and (lost or own < SURE):
            return ()
        if not lost or own >= SURE or any(self._has_trace(word, after - before, theirs) for word in lost):
            return (label,)
        return (label, other)

    def apply(
        self, noise: Noise, label: str, clean: Utterance, rng: Random, may_be_unclear: bool
    ) -> tuple[Utterance, tuple[str, ...]]:
        """Draw until the row does not say another intent. Gives it with the intents that it could mean."""
        for _ in range(DRAWS):
            noisy = noise(clean, rng)
            meanings = self.judge(label, clean, noisy) if self._any else (label,)
            if len(meanings) == 1 or (meanings and may_be_unclear):
                return noisy, meanings
        return clean, (label,)


def _softmax(scores: np.ndarray) -> np.ndarray:
    powers = np.exp(scores - scores.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)
