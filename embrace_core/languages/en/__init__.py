"""English, whose spelling and numbers need more than rules."""

import re
import unicodedata
from functools import cached_property

from embrace_core.languages.en import lexicon, speaking, wordnet
from embrace_core.languages.language import Language
from embrace_core.languages.phones import encode
from embrace_core.languages.speaking import Speaker

_AMOUNTS = ("once", "twice", "half", "quarter", "dozen", "thousandth", "millionth")
_ANY_LANGUAGE = Language("und")


class English(Language):
    has_lexicon = True
    log_probability = staticmethod(lexicon.log_probability)
    common_words = staticmethod(lexicon.common_words)

    @cached_property
    def _speaker(self) -> Speaker:
        return Speaker(speaking.PATTERNS, self.words["signs"])

    def _pronunciations(self, word: str) -> tuple[str, ...]:
        """All that the dictionary has, or else guesses."""
        plain = unicodedata.normalize("NFKD", word.replace("ß", "ss")).encode("ascii", "ignore").decode()
        known = lexicon.dictionary()
        listed = [encode(known[key]) for key in (plain, f"{plain}(2)", f"{plain}(3)", f"{plain}(4)") if key in known]
        return tuple(dict.fromkeys(filter(None, listed or self._guesses(plain))))

    def is_made_up(self, word: str) -> bool:
        return word not in lexicon.dictionary()

    def _guesses(self, word: str) -> list[str]:
        """A word that the dictionary lacks is most often a name, which may be a compound, foreign or initials."""
        known = lexicon.dictionary()
        spelt_out = encode(" ".join(known.get(letter, "") for letter in word))
        if not re.search("[aeiouy]", word):
            return [spelt_out]
        halves = ((word[:at], word[at:]) for at in range(4, min(len(word) - 3, 20)))
        compound = next(
            (f"{known[left]} {known[right]}" for left, right in halves if left in known and right in known), ""
        )
        foreign = _ANY_LANGUAGE.spelling.sounds(word)
        return [encode(compound), self.spelling.sounds(word), foreign, spelt_out if len(word) <= 3 else ""]

    def synonyms(self, word: str) -> list[str]:
        others = wordnet.synonym_table().get(word, ())
        return [other for other in others if not any(map(self.carries_meaning, other.split()))]

    def is_number(self, word: str) -> bool:
        return word in _AMOUNTS or super().is_number(word)

    def negates(self, word: str) -> bool:
        return word.endswith("n't") or super().negates(word)
