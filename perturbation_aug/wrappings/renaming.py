"""Give a text that has no annotation other names from the user's lists."""

import re
from random import Random

from embrace_core.catalogue import Catalogue
from embrace_core.utterance import Utterance

MOST_WORDS = 4


class Renaming:
    def __init__(self, catalogue: Catalogue, rate: float = 0.5) -> None:
        lists = [listed.names for listed in catalogue.lists.values()]
        self._lists, self._rate = {name.lower(): names for names in lists for name in names}, rate

    def __call__(self, text: str, rng: Random) -> Utterance:
        words = list(re.finditer(r"[\w']+", text))
        for size in range(MOST_WORDS, 0, -1):
            for first, last in zip(words, words[size - 1 :], strict=False):
                names = self._lists.get(text[first.start() : last.end()].lower())
                if names:
                    renamed = text[: first.start()] + rng.choice(names) + text[last.end() :]
                    return Utterance(renamed if rng.random() < self._rate else text)
        return Utterance(text)
