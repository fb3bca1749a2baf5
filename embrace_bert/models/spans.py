"""Where a slot's edges lie: without the sentence's punctuation, but with a number's sign and a name's own mark."""

import re
from collections.abc import Collection

MARKS = ".,;:!?…¿¡\"'“”„‘’«»‹›()[]-–—*。、，！？：；「」"
_STARTS_A_NUMBER = re.compile(r"(?<![\w.-])[-−.][$€£]?\.?\d")
_INITIALS = re.compile(r"(?<![^\W\d])[^\W\d]\. ?[^\W\d]\.$")  # "p.m.", "U.S."


def _keeps_mark(text: str, start: int, end: int, marked_words: Collection[str]) -> bool:
    """Whether the last character of the span belongs to it."""
    value = text[start:end]
    last = value.split()[-1].lower()
    return (
        bool(_INITIALS.search(value))
        or any(word in marked_words for word in (last, last.lstrip("0123456789:.")))
        or (value[-1] == ")" and value.count("(") >= value.count(")") and "(" in value[1:])
    )


def tidy(text: str, start: int, end: int, marked_words: Collection[str] = ()) -> tuple[int, int] | None:
    """None for punctuation alone. `marked_words` are those that end in a mark of their own, such as "yahoo!"."""
    while start < end and (text[start] in MARKS or text[start].isspace()):
        if _STARTS_A_NUMBER.match(text[:end], start):
            break
        start += 1
    while start < end and (
        text[end - 1].isspace() or (text[end - 1] in MARKS and not _keeps_mark(text, start, end, marked_words))
    ):
        end -= 1
    if start == end:
        return None
    if end < len(text) and text[end] in ".!?" and _keeps_mark(text, start, end + 1, marked_words):
        end += 1
    if start and _STARTS_A_NUMBER.match(text, start - 1):
        start -= 1
    return start, end


def in_one_number(text: str, end: int, start: int) -> bool:
    """Whether a span that ends at `end` and the next, from `start`, are two parts of one such as "6:15"."""
    return bool(re.fullmatch(r"\d[.,:/]\d", text[end - 1 : start + 1]))
