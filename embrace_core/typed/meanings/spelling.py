"""Codes, letter by letter."""

O_OR_ZERO = "*"  # "oh", until its neighbours tell


def repeated(character: str, count: int) -> str | None:
    return character * count if len(character) == 1 else None


def as_in(letter: str, word: str) -> str | None:
    """ "B for Bertie"."""
    letter = letter.replace(O_OR_ZERO, "O")
    return letter if len(letter) == 1 and len(word) > 1 and word[0].upper() == letter else None


def settled(code: str) -> str:
    """ "Oh" is a zero beside a digit, and else a letter."""
    while O_OR_ZERO in code:
        start = end = code.index(O_OR_ZERO)
        while code[end : end + 1] == O_OR_ZERO:
            end += 1
        is_zero = any(map(str.isdigit, code[max(start - 1, 0) : end + 1]))
        code = code[:start] + ("0" if is_zero else "O") * (end - start) + code[end:]
    return code
