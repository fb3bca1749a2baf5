from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from random import Random

from embrace_core.languages import ENGLISH, Language
from embrace_core.utterance import Edit, Punctuate, Replace, Utterance
from perturbation_aug.channel.habits import whisper_habits

CAPITAL_NAME = 0.3
COMMA_AT_SLOT = 0.07
HYPHEN_IN_SLOT = 0.06


@dataclass(frozen=True)
class Write:
    """Write spoken words as a modern recogniser does: with digits, hyphens, capitals, commas and a final mark."""

    rate: float = 1.0
    language: Language = ENGLISH

    def __call__(self, utterance: Utterance, rng: Random) -> Utterance:
        if rng.random() >= self.rate or not utterance.words:
            return utterance
        utterance = utterance.apply(self._digits(utterance, rng))
        return utterance.apply(self._capitals_and_marks(utterance, rng))

    def _digits(self, utterance: Utterance, rng: Random) -> Iterator[Edit]:
        for slot, group in groupby(utterance.words, lambda word: word.slot):
            run = list(group)
            if slot is not None and len(run) == 2 and run[0].text.isalpha() and rng.random() < HYPHEN_IN_SLOT:
                yield Replace(run[0], f"{run[0].text}-{run[1].text}", through=run[1])
                continue
            for first, stop, text in self.language.write_numbers([word.text.lower() for word in run], rng):
                yield Replace(run[first], text, through=run[stop - 1])

    def _capitals_and_marks(self, utterance: Utterance, rng: Random) -> Iterator[Edit]:
        words, habits = utterance.words, whisper_habits()
        names = {number for number in range(len(utterance.slots)) if rng.random() < CAPITAL_NAME}
        for word in words:
            if word.slot in names or (word.position == 0 and rng.random() < habits.capital):
                yield Replace(word, word.text[0].upper() + word.text[1:])
        for word, following in pairwise(words):
            rate = habits.comma if word.slot == following.slot else COMMA_AT_SLOT
            if word.end < following.start and word.text[-1].isalnum() and rng.random() < rate:
                yield Punctuate(word, ",")
        if words[-1].text[-1] not in ".?!" and rng.random() < habits.final_mark:
            is_question = words[0].text.lower() in self.language.words["question_words"]
            yield Punctuate(words[-1], "?" if is_question else rng.choice("........!?"))
