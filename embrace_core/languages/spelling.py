"""From letters to sounds by a language's rules of spelling, and back."""

import re
import unicodedata
from collections import defaultdict
from functools import lru_cache
from random import Random

from rapidfuzz.distance import Levenshtein

from embrace_core.languages.phones import encode, features


class Spelling:
    """`rules` is a text such as "sch=SH, c(?=[ei])=S, c=K". At each letter, the first rule that matches applies."""

    def __init__(self, rules: str) -> None:
        pairs = [rule.strip().rpartition("=")[::2] for rule in rules.split(",") if rule.strip()]
        self._letters, self._phones = set(rules), [encode(phones) for _, phones in pairs]
        self._pattern = re.compile("|".join(f"({pattern})" for pattern, _ in pairs))
        plain = [
            (pattern, sound)
            for (pattern, _), sound in zip(pairs, self._phones, strict=True)
            if pattern.isalpha() and sound
        ]
        self._near: dict[str, list[str]] = defaultdict(list)
        for sound in dict.fromkeys(filter(None, self._phones)):
            for letters, other in plain:
                distance = Levenshtein.distance(features(sound), features(other))
                self._near[sound] += [letters] * {0: 2, 1: 1}.get(distance, 0) * (3 if len(letters) == 1 else 1)
        self._others = lru_cache(maxsize=1000)(self._other_letters)

    def _other_letters(self, rule: int, letters: str) -> list[str]:
        """Rules count from 1, as the pattern's groups do."""
        return [other for other in self._near[self._phones[rule - 1]] if other != letters]

    def _without_foreign_accents(self, word: str) -> str:
        return "".join(char if char in self._letters else unicodedata.normalize("NFKD", char)[0] for char in word)

    def sounds(self, word: str) -> str:
        matches = self._pattern.finditer(self._without_foreign_accents(word))
        phones = "".join(self._phones[(match.lastindex or 1) - 1] for match in matches)
        return re.sub(r"(.)\1", r"\1", phones)

    def respell(self, word: str, rng: Random) -> str:
        """Write one of the word's sounds with other letters, which stand for the same sound or a near one."""
        matches = self._pattern.finditer(word)
        options = [(match, others) for match in matches if (others := self._others(match.lastindex or 1, match[0]))]
        if not options:
            return word
        match, others = rng.choice(options)
        return word[: match.start()] + rng.choice(others) + word[match.end() :]
