"""Punctuation, in any script."""

import unicodedata


def without_punctuation(text: str) -> str:
    """Keep letters, marks and digits of any script, and apostrophes that a letter follows."""
    text = text.replace("’", "'")
    kept = (
        char if unicodedata.category(char)[0] in "LMN" or (char == "'" and text[at + 1 : at + 2].isalpha()) else " "
        for at, char in enumerate(text)
    )
    return " ".join(word.lstrip("'") if len(word) > 3 else word for word in "".join(kept).split())
