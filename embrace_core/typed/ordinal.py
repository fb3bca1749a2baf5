"""A place in an order, as a number."""

import re
from datetime import date

from embrace_core.typed.value_type import NUMBERS, ValueType


def read(symbols: str, today: date) -> int | None:
    if match := re.fullmatch(r"(?:A )?(?:(\d{1,9}00) (?:AND )?)?(\d{1,9})(?: TH)?", symbols):
        return int(match[1] or 0) + int(match[2])
    return None


TYPE = ValueType(read, "ordinal", bounds=NUMBERS)
