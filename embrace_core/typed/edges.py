"""Whether a phrase in a sentence may have taken a word that belongs to the words beside it."""

import re
from datetime import datetime

from embrace_core.languages import Language
from embrace_core.typed.grammar.phrases import whole_phrase
from embrace_core.typed.setting import Setting

_ANY_SETTING = Setting(datetime(2000, 1, 1), False, "", "", ".")
_WORD = re.compile(r"[\w'’]+")


def is_marker(words: str, marker: str, language: Language) -> bool:
    """Whether the words are one of those that the language's `typed.toml` lists under that name."""
    return whole_phrase(words, marker, language, _ANY_SETTING) is not None


def meaning_of(words: str, category: str, language: Language) -> str | None:
    """For a category whose meanings are strings, as those of letters are."""
    phrase = whole_phrase(words, category, language, _ANY_SETTING)
    return phrase.meanings[0] if phrase else None


def word_before(text: str, start: int) -> str:
    """ "" at the start, and after a mark."""
    found = re.search(r"([\w'’]+)[ -]$", text[max(start - 40, 0) : start])
    return found[1].lower() if found else ""


def is_count(word: str, language: Language) -> bool:
    return word[:1].isdigit() or language.is_number(word.lower()) or is_marker(word, "a", language)


def has_loose_end(text: str, start: int, end: int, language: Language) -> bool:
    """It ends in an article, or in a number that may count the next word: "at seven *twelve* people"."""
    last = _WORD.findall(text[start:end])[-1:] or [""]
    if is_marker(last[0], "a", language):
        return True
    following = re.match(r" +([\w'’]+)", text[end : end + 40])
    if following is None or not (is_count(last[0], language) or last[0].endswith(("'s", "’s"))):
        return False
    word, words = following[1].lower(), language.words
    openings = {each.partition(" ")[0] for each in (*words["courtesies"], *words["conjunctions"])}
    return not (word in openings or word in words["function_words"] or word in words["fillers"])


def is_greeting(text: str, start: int, language: Language) -> bool:
    """The "evening" of "good evening" is no time."""
    return is_marker(word_before(text, start), "good", language)
