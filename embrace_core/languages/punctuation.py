"""Punctuation, in any script."""

import re
import unicodedata

_ASCII_MARKS = re.compile(r"[^A-Za-z0-9']+|'(?![A-Za-z])")


def without_punctuation(text: str) -> str:
    """Keep letters, marks and digits of any script, and apostrophes that a letter follows."""
    text = text.replace("’", "'")
    if text.isascii():  # the same, several times faster
        kept = _ASCII_MARKS.sub(" ", text)
    else:
        kept = "".join(
            char if unicodedata.category(char)[0] in "LMN" or (char == "'" and text[at + 1 : at + 2].isalpha()) else " "
            for at, char in enumerate(text)
        )
    if "'" not in kept:
        return " ".join(kept.split())
    return " ".join(word.lstrip("'") if len(word) > 3 else word for word in kept.split())
