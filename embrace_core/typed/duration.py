"""A length of time, in seconds."""

import re
from datetime import date
from fractions import Fraction

from embrace_core.typed.amounts import as_number, read_amount
from embrace_core.typed.value_type import NUMBERS, ValueType

SECONDS = {"WEEK": 604_800, "DAY": 86_400, "HOUR": 3600, "MINUTE": 60, "SECOND": 1}


def read(symbols: str, today: date) -> float | None:
    """Units come in falling order. What follows the last is a fraction of it, or a count of the next smaller one."""
    *parts, rest = (part.strip() for part in re.split(rf"\b({'|'.join(SECONDS)})\b", symbols))
    total, unit = Fraction(0), 0
    for said, name in zip(parts[::2], parts[1::2], strict=True):
        if unit and SECONDS[name] >= unit:
            return None
        said = said.removeprefix("AND ") if unit else said
        # The "a" of "a ten minute timer" counts nothing, and "hour and a half" may go without its own.
        amount = read_amount(said or ("A" if rest and not unit else "")) or read_amount(said.removeprefix("A "))
        if amount is None:
            return None
        unit = SECONDS[name]
        total += amount * unit
    if unit and rest:
        amount = read_amount(rest.removeprefix("AND "))
        if amount and amount < 1 and "/" in rest:
            total += amount * unit
        elif amount and amount < 60 and rest[-1].isdigit() and unit in (3600, 60):
            total += amount * unit / 60
        else:
            return None
    return as_number(total) if unit else None


TYPE = ValueType(read, "duration", adds_up=True, bounds=NUMBERS)
