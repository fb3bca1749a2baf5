"""A number or a time as a spreadsheet shows it, for the formats that typing into a cell brings about."""

import datetime
import re

_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]hms]*\]|[_*].')
_DIGITS = re.compile(r"(?:[#,]*(0+)|#)(?:\.(0+)#*)?(%?)")
_CLOCK = re.compile(r"(?i)AM/PM|\[h\]|y+|m+|d+|h+|s+")


def _literals(code: str) -> str:
    return _LITERAL.sub(lambda match: match[1] or match[2] or match[3] or "", code)


def shown_number(value: float, code: str) -> str:
    code = code.split(";")[0]
    digits = _DIGITS.search(_LITERAL.sub(lambda match: " " * len(match[0]), code))
    if not digits or re.search(r"[E?/]", _LITERAL.sub("", code)):
        return f"{value:.15g}"
    decimals, grouping = len(digits[2] or ""), "," if "," in digits[0] else ""
    width = len(digits[1] or "") + (decimals + 1 if decimals else 0)
    number = f"{abs(value) * (100 if digits[3] else 1):0{width}{grouping}.{decimals}f}{digits[3]}"
    return ("-" if value < 0 else "") + (
        _literals(code[: digits.start()]) + number + _literals(code[digits.end() :])
    ).strip()


def shown_time(value: datetime.datetime | datetime.time | datetime.timedelta, code: str) -> str:
    """The built-in short date looks different in each country, so that one is given as 2025-03-31."""
    if isinstance(value, datetime.timedelta) or code in ("mm-dd-yy", "m/d/yy h:mm", "General"):
        return str(value).removesuffix(" 00:00:00").removesuffix(":00")
    moment = (
        value if isinstance(value, datetime.datetime) else datetime.datetime.combine(datetime.date(1900, 1, 1), value)
    )
    code = _literals(code.split(";")[0])
    hour = (moment.hour % 12 or 12) if "am/pm" in code.lower() else moment.hour

    def part(match: re.Match[str]) -> str:
        letters = match[0].lower().strip("[]")
        is_minute = code[match.start() - 1 : match.start()] == ":" or code[match.end() : match.end() + 1] == ":"
        names = {"am/pm": "%p", "yy": "%y", "yyyy": "%Y", "mmm": "%b", "mmmm": "%B", "ddd": "%a", "dddd": "%A"}
        numbers = {
            "h": hour,
            "m": moment.minute if is_minute else moment.month,
            "d": moment.day,
            "s": moment.second,
            "y": moment.year,
        }
        return (
            moment.strftime(names[letters])
            if letters in names
            else str(numbers[letters[0]]).zfill(min(len(letters), 2))
        )

    return _CLOCK.sub(part, code)
