"""All that depends on a language, in one folder for each."""

import re
from collections.abc import Iterable
from functools import cache

from perturbation_aug.languages.en import English
from perturbation_aug.languages.language import Language

UNKNOWN = "und"
# English averages above this even with many names, and other languages in Latin letters below it.
_LEAST_ENGLISH_LOG_PROBABILITY = -12


@cache
def get_language(code: str) -> Language:
    return English(code) if code == "en" else Language(code)


ENGLISH = get_language("en")


def detect_language(texts: Iterable[str]) -> Language:
    words = [word for text in texts for word in re.findall(r"[^\W\d_]+", text.lower())]
    is_english = sum(map(ENGLISH.log_probability, words)) >= _LEAST_ENGLISH_LOG_PROBABILITY * len(words)
    return ENGLISH if is_english else get_language(UNKNOWN)
