"""Dates, from symbols. One with no year is the next such day, which may be today."""

import calendar
import re
from collections.abc import Iterator
from datetime import date, timedelta

from embrace_core.typed.value_type import Bounds, ValueType

WEEKDAYS = "MON TUE WED THU FRI SAT SUN".split()
MONTHS = "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split()
_WEEKDAY, _MONTH = "|".join(WEEKDAYS), "|".join(MONTHS)
_COUNT = r"(A COUPLE|A|\d{1,3}) (DAY|WEEK|MONTH|YEAR)"
_YEAR = r"(?: (\d{4}|\d\d \d\d|\d\d 0 \d))?"


def _moved(day: date, count: str, unit: str, sign: int) -> date:
    steps = sign * int({"A": 1, "A COUPLE": 2}.get(count, count))
    if unit in ("DAY", "WEEK"):
        return day + timedelta(steps * (7 if unit == "WEEK" else 1))
    year, month = divmod(day.year * 12 + day.month - 1 + steps * (12 if unit == "YEAR" else 1), 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def _weekday(name: str, which: str, today: date) -> date:
    offset = WEEKDAYS.index(name) - today.weekday()
    days = {
        "NEXT": offset % 7 or 7,
        "LAST": -(-offset % 7 or 7),
        "WEEK": offset,
        "NEXT WEEK": offset + 7,
        "LAST WEEK": offset - 7,
    }
    return today + timedelta(days.get(which, offset % 7))


def _coming(today: date, day: int, month: int | None) -> Iterator[date]:
    for ahead in range(8 * 12 + 1):  # the 29th of February may be eight years away
        year, this = divmod(today.year * 12 + today.month - 1 + ahead, 12)
        exists = 0 < day <= calendar.monthrange(year, this + 1)[1]
        if month in (None, this + 1) and exists and date(year, this + 1, day) >= today:
            yield date(year, this + 1, day)


def _on(today: date, day: int, month: int | None, year: str | None) -> date | None:
    if year and month:
        return date(int(year.replace(" ", "").rjust(4, "0")) + (2000 if len(year) == 2 else 0), month, day)
    return next(_coming(today, day, month), None)


def _calendar_day(symbols: str, today: date) -> date | None:
    if match := re.fullmatch(r"(\d{4})[-/](\d\d?)[-/](\d\d?)", symbols):
        return date(*map(int, match.groups()))
    if match := re.fullmatch(rf"(\d\d?)(?: TH)? ({_MONTH}){_YEAR}", symbols):
        return _on(today, int(match[1]), MONTHS.index(match[2]) + 1, match[3])
    if match := re.fullmatch(rf"({_MONTH}) (\d\d?)(?: TH)?{_YEAR}", symbols):
        return _on(today, int(match[2]), MONTHS.index(match[1]) + 1, match[3])
    if match := re.fullmatch(rf"(\d\d?) TH(?: (\d\d?) TH{_YEAR})?", symbols):
        return _on(today, int(match[1]), int(match[2]) if match[2] else None, match[3])
    if match := re.fullmatch(r"(\d\d?)([./])(\d\d?)(?:\2(\d\d|\d{4}))?", symbols):
        first, second = int(match[1]), int(match[3])
        # With points the day comes first. With slashes the order differs by country, so only 25/12 and its like count.
        if match[2] == "." or first > 12 or first == second:
            return _on(today, first, second, match[4])
        return _on(today, second, first, match[4]) if second > 12 else None
    return None


def _day(symbols: str, today: date) -> date | None:
    if symbols == "TODAY":
        return today
    if match := re.fullmatch(f"(?:IN )?{_COUNT} FROM (.+)", symbols):
        start = _day(match[3], today)
        return _moved(start, match[1], match[2], 1) if start else None
    if match := re.fullmatch(f"IN {_COUNT}", symbols):
        return _moved(today, match[1], match[2], 1)
    if match := re.fullmatch(f"{_COUNT} AGO", symbols) or re.fullmatch(f"AGO {_COUNT}", symbols):
        return _moved(today, match[1], match[2], -1)
    if match := re.fullmatch(f"(?:((?:NEXT |LAST )?WEEK|NEXT|LAST) )?({_WEEKDAY})", symbols):
        return _weekday(match[2], match[1] or "", today)
    if match := re.fullmatch(f"({_WEEKDAY}) ((?:NEXT |LAST )WEEK)", symbols):
        return _weekday(match[1], match[2], today)
    if match := re.fullmatch(f"({_WEEKDAY}) (.+)", symbols):
        day = _calendar_day(match[2], today)
        return day if day and WEEKDAYS[day.weekday()] == match[1] else None
    return _calendar_day(symbols, today)


def read(symbols: str, today: date) -> str | None:
    try:
        day = _day(symbols, today)
    except (ValueError, OverflowError):  # no such day
        return None
    return day.isoformat() if day else None


TYPE = ValueType(
    read, "date", bounds=Bounds(lambda written: str(date.fromisoformat(written)), "2025-01-01..2025-12-31")
)
