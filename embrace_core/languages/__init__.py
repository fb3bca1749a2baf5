"""All that depends on a language, in one folder for each."""

import logging
import re
from collections.abc import Iterable
from functools import cache

from embrace_core.errors import UserError
from embrace_core.languages.en import English
from embrace_core.languages.language import FOLDER, Language

__all__ = ["CODES", "ENGLISH", "UNKNOWN", "Language", "detect_language", "get_language", "language_of"]

CODES = tuple(sorted(path.parent.name for path in FOLDER.glob("*/words.toml")))
UNKNOWN = "und"
# Requests in one of our languages have more of its function words than this, and those in its neighbours fewer.
_LEAST_FUNCTION_WORDS = 0.19
# English averages above this even with many names, and other languages in Latin letters below it.
_LEAST_ENGLISH_LOG_PROBABILITY = -12

logger = logging.getLogger(__name__)


def get_language(code: str) -> Language:
    """A region, as in en-GB, counts only for typed values."""
    match = re.fullmatch(r"([a-z]{2,3})(?:[-_][a-z]{4})?(?:[-_]([a-z]{2})(?![a-z0-9]))?(?:[-_]\w+)*", str(code).lower())
    if not match:
        raise UserError(f'"{code}" is not the code of a language.\n  Give one such as {", ".join(CODES)} or ja.')
    return _in_region(match[1], match[2].upper().replace("UK", "GB")) if match[2] else _language(match[1])


@cache
def _in_region(code: str, region: str) -> Language:
    language = object.__new__(type(base := _language(code)))
    vars(language).update(vars(base), region=region)  # so that they share their caches
    return language


@cache
def _language(code: str) -> Language:
    return English(code) if code == "en" else Language(code)


ENGLISH = get_language("en")


def detect_language(texts: Iterable[str]) -> Language:
    words = [word for text in texts for word in re.findall(r"[^\W\d_]+", text[:1000].lower())]
    counts = {}
    for language in map(get_language, CODES):
        small = set(language.words["function_words"])
        counts[language] = sum(word in small for word in words)
    best = max(counts, key=lambda language: counts[language])
    if counts[best] >= max(_LEAST_FUNCTION_WORDS * len(words), 1.5 * counts[ENGLISH], 2) and best is not ENGLISH:
        return best
    is_english = sum(map(ENGLISH.log_probability, words)) >= _LEAST_ENGLISH_LOG_PROBABILITY * len(words)
    return ENGLISH if is_english else get_language(UNKNOWN)


def language_of(code: str | None, texts: Iterable[str]) -> Language:
    """The one that is named, or else the one that the texts look like, which is said unless it is English."""
    if code:
        return get_language(code)
    found = detect_language(texts)
    if found is not ENGLISH:
        logger.info(
            "The text looks like %s. If it is not, give --language.",
            found.words["name"] or "none of the languages that we know",
        )
    return found
