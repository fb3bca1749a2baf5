"""A string of digits, such as a telephone number."""

import re
from datetime import date

from embrace_core.typed.value_type import ValueType


def read(symbols: str, today: date) -> str | None:
    symbols = re.sub(r"(DOUBLE|TRIPLE) (\d)\b", lambda m: m[2] * (2 if m[1] == "DOUBLE" else 3), symbols)
    match = re.fullmatch(r"(PLUS )?(\d[\d .,:/-]*)", symbols.replace("MINUS ", ""))
    return ("+" if match[1] else "") + re.sub(r"\D", "", match[2]) if match else None


TYPE = ValueType(read, "digits", examples=("{d}{d}{d}", "{d}{d}{d}{d}"))
