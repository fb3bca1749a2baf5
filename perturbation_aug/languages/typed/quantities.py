"""Numbers, ordinals, durations and strings of digits, from symbols."""

import re
from fractions import Fraction

SECONDS = {"WEEK": 604_800, "DAY": 86_400, "HOUR": 3600, "MINUTE": 60, "SECOND": 1}
_PLAIN = r"(?:\d{1,15}(?:\.\d{1,15})?|\.\d{1,15})"
_FRACTION = r"\d{1,3}/[1-9]\d{0,2}"


def _as_json(amount: Fraction | None) -> float | None:
    if amount is None:
        return None
    return int(amount) if amount.denominator == 1 else float(amount)


def _amount(symbols: str) -> Fraction | None:
    """A quantity with no sign."""
    symbols = re.sub(
        r"^(\d*) ?POINT ((?:\d+ )*?\d+)(?= 1000+$|$)", lambda m: f"{m[1]}.{m[2].replace(' ', '')}", symbols
    )
    if symbols in ("A", "A COUPLE", "COUPLE"):
        return Fraction(1 if symbols == "A" else 2)
    if re.fullmatch(f"(A )?{_FRACTION}( A)?|{_PLAIN}|A [1-9]\\d{{2,14}}", symbols):
        return Fraction(symbols.strip("A "))
    if match := re.fullmatch(rf"(.+) AND (.*{_FRACTION})", symbols) or re.fullmatch(r"(\d+) (\d+/\d+)", symbols):
        whole, part = _amount(match[1]), _amount(match[2])
        return whole + part if whole is not None and part is not None and part < 1 else None
    if match := re.fullmatch(rf"(\d) PARTS ({_FRACTION})(?: A)?", symbols):  # "three quarters"
        return int(match[1]) * Fraction(match[2])
    if match := re.fullmatch(r"(?:(.+) )?(DOZEN)|(.+) (100+)", symbols):  # "two dozen", "2.5 million"
        count = _amount(match[1] or match[3] or "1")
        return None if count is None else count * (12 if match[2] else int(match[4]))
    return None


def read_number(symbols: str) -> float | None:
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
        amount = None if symbols == "A" else _amount(symbols)
    return _as_json(-amount if negative and amount else amount)


def read_ordinal(symbols: str) -> int | None:
    if match := re.fullmatch(r"(?:A )?(?:(\d{1,9}00) (?:AND )?)?(\d{1,9})(?: TH)?", symbols):
        return int(match[1] or 0) + int(match[2])
    return None


def read_duration(symbols: str) -> float | None:
    """Units come in falling order. What follows the last is a fraction of it, or a count of the next smaller one."""
    *parts, rest = (part.strip() for part in re.split(rf"\b({'|'.join(SECONDS)})\b", symbols))
    total, unit = Fraction(0), 0
    for said, name in zip(parts[::2], parts[1::2], strict=True):
        if unit and SECONDS[name] >= unit:
            return None
        said = said.removeprefix("AND ") if unit else said
        # The "a" of "a ten minute timer" counts nothing, and "hour and a half" may go without its own.
        amount = _amount(said or ("A" if rest and not unit else "")) or _amount(said.removeprefix("A "))
        if amount is None:
            return None
        unit = SECONDS[name]
        total += amount * unit
    if unit and rest:
        amount = _amount(rest.removeprefix("AND "))
        if amount and amount < 1 and "/" in rest:
            total += amount * unit
        elif amount and amount < 60 and rest[-1].isdigit() and unit in (3600, 60):
            total += amount * unit / 60
        else:
            return None
    return _as_json(total) if unit else None


def read_digits(symbols: str) -> str | None:
    symbols = re.sub(r"(DOUBLE|TRIPLE) (\d)\b", lambda m: m[2] * (2 if m[1] == "DOUBLE" else 3), symbols)
    match = re.fullmatch(r"(PLUS )?(\d[\d .,:/-]*)", symbols.replace("MINUS ", ""))
    return ("+" if match[1] else "") + re.sub(r"\D", "", match[2]) if match else None
