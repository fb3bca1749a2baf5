"""The words of an answer that are no value: a yes, a no, "it's", "please"."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from embrace_bert.understanding.slots import Place
from embrace_core.languages import Language
from embrace_core.languages.conversation_words import conversation_words

Reply = Literal["yes", "no", "never_mind", "hold_on"]
_MARKS = r"[\s.,;:!?¡¿…\"“”-]*"


@lru_cache(maxsize=200)
def _any_of(phrases: tuple[str, ...]) -> str:
    """Longest first, and with either apostrophe."""
    escaped = (re.escape(each).replace("'", "['’]") for each in sorted(filter(None, phrases), key=len, reverse=True))
    return rf"(?<![\w'’])(?:{'|'.join(escaped) or '(?!)'})(?![\w'’])"


def opening(text: str, phrases: Sequence[str], start: int = 0) -> int:
    """Where the text goes on after one of these phrases and its marks, or else `start`."""
    found = re.compile(f"{_MARKS}{_any_of(tuple(phrases))}{_MARKS}", re.IGNORECASE).match(text, start)
    return found.end() if found else start


def after_all(text: str, phrases: Sequence[str], start: int = 0) -> int:
    while (later := opening(text, phrases, start)) > start:
        start = later
    return start


def hesitations(language: Language) -> list[str]:
    return [word for word in language.words["fillers"] if word not in language.words["function_words"]]


def is_only_a_sound(text: str, language: Language) -> bool:
    """ "Oh" could be a code of one letter."""
    return not re.search(r"\w", text[after_all(text, hesitations(language)) :])


def reply_in(text: str, language: Language) -> Reply | None:
    """Where the text is nothing more. "No, never mind" is the last of the two, and "yes, no" is neither."""
    words, found, at = conversation_words(language.code), list[Reply](), 0
    kinds: dict[Reply, list[str]] = {
        "never_mind": words.never_mind,
        "no": words.no,
        "hold_on": words.hold_on,
        "yes": words.yes,
    }
    plain, correcting = (
        [*hesitations(language), *words.after],
        [each for each in words.correcting if each not in words.no],
    )
    while re.search(r"\w", text[at:]):
        ends = {kind: opening(text, phrases, at) for kind, phrases in kinds.items()}
        kind, corrected = max(ends, key=ends.__getitem__), opening(text, correcting, at)
        if (end := max(ends[kind], opening(text, plain, at), corrected)) == at:
            return None
        if ends[kind] == end:
            found.append(kind)
        elif corrected == end and "yes" in found:  # "Okay, actually …"
            found.append("hold_on")
        at = end
    if "never_mind" in found or set(found) == {"no", "hold_on"}:
        return "never_mind" if "never_mind" in found else "no"
    return "hold_on" if "hold_on" in found else found[0] if len(set(found)) == 1 else None


def _outside(text: str, places: Sequence[Place]) -> str:
    for start, end in places:
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def is_hedged(text: str, value: Place, language: Language) -> bool:
    """Whether the words round an answer's value leave a doubt that it is one."""
    hedges = _any_of(tuple(conversation_words(language.code).hedging))
    sign = correction_in(text, language)
    return bool(re.search(hedges, _outside(text, [value])[sign.end if sign else 0 :], re.IGNORECASE))


def negation_in(text: str, values: Sequence[Place], language: Language) -> Place | None:
    """Beside an answer's values. An opening "no" only corrects, as in "no, Friday"."""
    words, rest = conversation_words(language.code), _outside(text, values)
    start = after_all(text, [*words.no[:3], *words.correcting, *words.sorry, *hesitations(language)])
    found = (each for each in re.finditer(r"[\w'’]+", rest) if each.start() >= start)
    return next((Place(*each.span()) for each in found if language.negates(each[0].lower().replace("’", "'"))), None)


def _leading(language: Language, slot_words: Sequence[str]) -> list[str]:
    words, determiners = conversation_words(language.code), language.words["determiners"]
    longer = [each for each in determiners if len(each) > 1]
    return [
        *words.before,
        *words.yes,
        *words.correcting,
        *words.sorry,
        *words.no[:2],
        *hesitations(language),
        *longer,
        *slot_words,
    ]


def cores_of(text: str, language: Language, slot_words: Sequence[str] = ()) -> list[Place]:
    """The text without more and more of what may stand round an answer. A name may begin with such a word."""
    leading, closing = _leading(language, slot_words), _any_of(tuple(conversation_words(language.code).after))
    marks = re.match(_MARKS, text)
    starts, ends = [marks.end() if marks else 0], [len(text.rstrip(' .,;:!?…"”'))]
    while starts[-1] < (later := opening(text, leading, starts[-1])) < ends[0]:
        starts.append(later)
    while (found := re.search(rf"[\s,]+{closing}$", text[: ends[-1]], re.IGNORECASE)) and len(ends) < 4:
        ends.append(found.start())
    places = (Place(start, end) for start in starts[:8] for end in ends if start < end)
    return sorted(places, key=lambda place: place.start - place.end)


def correction_in(text: str, language: Language) -> Place | None:
    """The last run of such words as "no" and "I mean" that has other words on both sides."""
    words = conversation_words(language.code)
    signs = rf"(?:{_MARKS}{_any_of((*words.correcting, *words.sorry))})+{_MARKS}"
    found = [Place(*each.span()) for each in re.finditer(signs, text, re.IGNORECASE)]
    inside = (each for each in reversed(found) if each.end < len(text) and not is_plain(text[: each.start], language))
    return next(inside, None)


def is_plain(text: str, language: Language, slot_words: Sequence[str] = ()) -> bool:
    """Whether these words beside an answer's values say nothing of their own."""
    words = conversation_words(language.code)
    small = [*language.words["determiners"], *language.words["conjunctions"], *words.after, *words.gaps]
    return not re.search(r"\w", text[after_all(text, [*_leading(language, slot_words), *small]) :])
