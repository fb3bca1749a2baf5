"""A number, with its sign. A unit or a currency beside it is passed over."""

import re
from datetime import date
from fractions import Fraction

from embrace_core.typed.amounts import as_number, read_amount
from embrace_core.typed.value_type import NUMBERS, ValueType


def read(symbols: str, today: date) -> float | None:
    negative = bool(re.match("(CURRENCY )?MINUS ", symbols)) or symbols.endswith(" NEGATIVE")
    symbols = re.sub(r"^((CURRENCY|MINUS|PLUS) ){1,2}| (CURRENCY|NEGATIVE)$", "", symbols)
    amount: Fraction | None
    if match := re.fullmatch(r"(?:A|(?:A )?(\d{1,15})) CURRENCY (?:AND )?(\d\d?)(?: CENT)?", symbols):
        amount = int(match[1] or 1) + Fraction(int(match[2]), 100)
    elif match := re.fullmatch(r"(\d\d?) CENT", symbols):
        amount = Fraction(int(match[1]), 100)
    elif re.fullmatch(r"(1[1-9]|20) (\d\d|0 \d)|[1-9]( \d){2,9}", symbols):  # a year, or digit by digit
        amount = Fraction(symbols.replace(" ", ""))
    else:
        amount = None if symbols == "A" else read_amount(symbols)
    return as_number(-amount if negative and amount else amount)


TYPE = ValueType(read, "number", examples=("{n}", "{m}", "{d}"), bounds=NUMBERS)
