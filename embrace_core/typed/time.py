"""The time of day, from symbols."""

import re
from datetime import date, datetime

from embrace_core.typed.value_type import Bounds, ValueType

_DAY = 24 * 60
_NAMED = {"NOON": 12 * 60, "MIDNIGHT": 0}
_MINUTES = {"1/4": "15", "1/2": "30"}


def _on_the_dial(symbols: str) -> int | None:
    """Minutes after midnight for "7", "7:30", "7 30", "7 0 5", "730", "0 7 30" and their like."""
    if (named := re.sub("^12 ", "", symbols)) in _NAMED:
        return _NAMED[named]
    if match := re.fullmatch(r"HALF_BEFORE (\d\d?)", symbols):  # German "halb acht" is 7:30
        return _before(int(match[1]) * 60, 30) if 0 < int(match[1]) <= 12 else None
    match = (
        re.fullmatch(r"(\d\d?)()", symbols)
        or re.fullmatch(r"(\d\d?)[:.,-](\d\d)(?::00)?", symbols)
        or re.fullmatch(r"(?:0 )?(\d\d?)(\d\d)", symbols)
        or re.fullmatch(r"(?:0 (?=[1-9] ))?(\d\d?) (0 \d|\d\d?)", symbols)
    )
    if not match:
        return None
    hour, minute = int(match[1]), int(match[2].replace(" ", "") or 0)
    return (hour * 60 + minute) % _DAY if minute < 60 and hour * 60 + minute <= _DAY else None


def _before(time: int, minutes: int) -> int:
    """Ten to one is 12:50, as it would be said, and not 0:50."""
    return time - minutes + 12 * 60 if time == 60 else (time - minutes) % _DAY


def _as_said(symbols: str) -> int | None:
    match = re.fullmatch(r"(1/4|1/2|\d\d?) (PAST|TO) (.+)", re.sub("^1/2 (?=\\d)", "1/2 PAST ", symbols))
    if not match:
        return _on_the_dial(symbols)
    minutes, time = int(_MINUTES.get(match[1], match[1])), _on_the_dial(match[3])
    if time is None or not 0 < minutes < 60 or (time % 60 and "HALF_BEFORE" not in match[3]):
        return None
    return time + minutes if match[2] == "PAST" else _before(time, minutes)


def read(symbols: str, today: date) -> str | None:
    halves = {symbol for symbol in symbols.split() if symbol in ("AM", "PM", "NIGHT")}
    time = _as_said(" ".join(symbol for symbol in symbols.split() if symbol not in halves))
    if time is None or ("AM" in halves and "PM" in halves):
        return None
    hour, minute = divmod(time, 60)
    if "AM" in halves:
        if hour > 12:
            return None
        hour %= 12
    elif halves == {"NIGHT"} and (hour == 12 or hour < 5):
        hour %= 12
    elif halves and 0 < hour < 12:
        hour += 12
    return f"{hour:02}:{minute:02}"


def _in_the_afternoon(symbols: str, today: date) -> str | None:
    return read(f"{symbols} PM", today) if read(symbols, today) and not symbols.startswith("0") else None


def _bound(written: str) -> str:
    return written if written == "24:00" else datetime.strptime(written, "%H:%M").strftime("%H:%M")


TYPE = ValueType(read, "time", bounds=Bounds(_bound, "08:00..18:00"), read_otherwise=_in_the_afternoon)
