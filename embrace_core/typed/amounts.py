"""Amounts with fractions, from symbols. Numbers and durations are made of them."""

import re
from fractions import Fraction

_PLAIN = r"(?:\d{1,15}(?:\.\d{1,15})?|\.\d{1,15})"
_FRACTION = r"\d{1,3}/[1-9]\d{0,2}"


def as_number(amount: Fraction | None) -> float | None:
    if amount is None:
        return None
    return int(amount) if amount.denominator == 1 else float(amount)


def read_amount(symbols: str) -> Fraction | None:
    """A quantity with no sign."""
    symbols = re.sub(
        r"^(\d*) ?POINT ((?:\d+ )*?\d+)(?= 1000+$|$)", lambda m: f"{m[1]}.{m[2].replace(' ', '')}", symbols
    )
    if symbols in ("A", "A COUPLE", "COUPLE"):
        return Fraction(1 if symbols == "A" else 2)
    if re.fullmatch(f"(A )?{_FRACTION}( A)?|{_PLAIN}|A [1-9]\\d{{2,14}}", symbols):
        return Fraction(symbols.strip("A "))
    if match := re.fullmatch(rf"(.+) AND (.*{_FRACTION})", symbols) or re.fullmatch(r"(\d+) (\d+/\d+)", symbols):
        whole, part = read_amount(match[1]), read_amount(match[2])
        return whole + part if whole is not None and part is not None and part < 1 else None
    if match := re.fullmatch(rf"(\d) PARTS ({_FRACTION})(?: A)?", symbols):  # "three quarters"
        return int(match[1]) * Fraction(match[2])
    if match := re.fullmatch(r"(?:(.+) )?(DOZEN)|(.+) (100+)", symbols):  # "two dozen", "2.5 million"
        count = read_amount(match[1] or match[3] or "1")
        return None if count is None else count * (12 if match[2] else int(match[4]))
    return None
