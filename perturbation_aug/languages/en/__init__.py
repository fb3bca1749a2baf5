"""English."""

from functools import cached_property

from perturbation_aug.languages.en import lexicon, speaking, wordnet
from perturbation_aug.languages.language import Language
from perturbation_aug.languages.speaking import Speaker

_AMOUNTS = ("once", "twice", "half", "quarter", "dozen", "thousandth", "millionth")


class English(Language):
    has_lexicon = True
    pronunciations = staticmethod(lexicon.pronunciations)
    pronounce_ending = staticmethod(lexicon.pronounce_ending)
    log_probability = staticmethod(lexicon.log_probability)
    common_words = staticmethod(lexicon.common_words)

    @cached_property
    def _speaker(self) -> Speaker:
        return Speaker(speaking.PATTERNS, self.words["signs"])

    def _pieces(self, text: str) -> list[list[str]]:
        return self._speaker(text)

    def synonyms(self, word: str) -> list[str]:
        others = wordnet.synonym_table().get(word, ())
        return [other for other in others if not any(map(self.carries_meaning, other.split()))]

    def is_number(self, word: str) -> bool:
        return word in _AMOUNTS or super().is_number(word)

    def _carries_meaning(self, word: str) -> bool:
        return "n't" in word.lower().replace("’", "'") or super()._carries_meaning(word)
