"""English, whose spelling and numbers need more than rules."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property

from embrace_core.languages.en import lexicon, speaking, wordnet
from embrace_core.languages.language import Language
from embrace_core.languages.phones import encode
from embrace_core.languages.speaking import Speaker

_AMOUNTS = ("once", "twice", "half", "quarter", "dozen", "thousandth", "millionth")
_ANY_LANGUAGE = Language("und")


def _in_a_row(words: Iterable[str]) -> str:
    """The phones of those that the dictionary has. A word's letters give it as it is spelt out."""
    return "".join(encode(ways[0]) for ways in map(lexicon.phones_of, words) if ways)


class English(Language):
    log_probability = staticmethod(lexicon.log_probability)
    common_words = staticmethod(lexicon.common_words)

    @property
    def has_lexicon(self) -> bool:
        return lexicon.HAS_SPHINX or super().has_lexicon

    @cached_property
    def _speaker(self) -> Speaker:
        return Speaker(speaking.PATTERNS, self.words["signs"])

    def _pronunciations(self, word: str) -> tuple[str, ...]:
        """All that the dictionary has, or else guesses."""
        plain = unicodedata.normalize("NFKD", word.replace("ß", "ss")).encode("ascii", "ignore").decode()
        listed = list(map(encode, lexicon.phones_of(plain)))
        return tuple(dict.fromkeys(filter(None, listed or self._guesses(plain))))

    def is_made_up(self, word: str) -> bool:
        return not lexicon.phones_of(word)

    def _guesses(self, word: str) -> list[str]:
        """A word that the dictionary lacks is most often a name, which may be a compound, foreign or initials."""
        if not re.search("[aeiouy]", word):
            return [_in_a_row(word)]
        cuts = ((word[:at], word[at:]) for at in range(4, min(len(word) - 3, 20)))
        halves = next((pair for pair in cuts if all(map(lexicon.phones_of, pair))), ())
        foreign = _ANY_LANGUAGE.spelling.sounds(word)
        return [_in_a_row(halves), self.spelling.sounds(word), foreign, _in_a_row(word) if len(word) <= 3 else ""]

    def synonyms(self, word: str) -> list[str]:
        others = wordnet.synonym_table().get(word, ())
        return [other for other in others if not any(map(self.carries_meaning, other.split()))]

    def is_number(self, word: str) -> bool:
        return word in _AMOUNTS or super().is_number(word)

    def negates(self, word: str) -> bool:
        return word.endswith("n't") or super().negates(word)
