"""How common words are, from wordfreq."""

import math
from functools import cache
from importlib.util import find_spec
from itertools import islice

from embrace_core.errors import import_extra

FLOOR = -20.0


def installed() -> bool:
    return find_spec("wordfreq") is not None


@cache
def _table(code: str) -> dict[str, float]:
    """The most frequent first."""
    return import_extra("wordfreq", "languages").get_frequency_dict(code)


def log_probability(word: str, code: str) -> float:
    frequency = _table(code).get(word.casefold())
    return math.log(frequency) if frequency else FLOOR


@cache
def common_words(count: int, code: str) -> tuple[str, ...]:
    return tuple(islice((word for word in _table(code) if word.replace("'", "").isalpha()), count))
