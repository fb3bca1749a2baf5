"""Lengths of time. A month has no fixed number of seconds, so months are counted apart."""

from fractions import Fraction
from typing import NamedTuple

DAY = 86_400
SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": DAY, "week": 7 * DAY, "fortnight": 14 * DAY}
MONTHS = {"month": 1, "quarter": 3, "year": 12, "decade": 120}
_RISING = [*SECONDS, *MONTHS]


class Length(NamedTuple):
    """`unit` is the last that was named. `is_closed` where nothing smaller can follow."""

    months: Fraction
    seconds: Fraction
    unit: str
    is_closed: bool = False

    @property
    def is_in_days(self) -> bool:
        return SECONDS.get(self.unit, DAY) >= DAY and self.seconds % DAY == 0


def length(count: Fraction | int, unit: str) -> Length | None:
    if unit not in _RISING:
        return None
    return Length(Fraction(count * MONTHS.get(unit, 0)), Fraction(count * SECONDS.get(unit, 0)), unit)


def quarter_hours(count: Fraction | int) -> Length | None:
    return length(15 * count, "minute")


def longer(first: Length, more: Length) -> Length | None:
    """Units come in falling order."""
    if first.is_closed or _RISING.index(more.unit) >= _RISING.index(first.unit):
        return None
    return Length(first.months + more.months, first.seconds + more.seconds, more.unit, more.is_closed)


def and_share_of_unit(first: Length, part: Fraction) -> Length | None:
    """ "An hour and a half"."""
    if first.is_closed or (more := length(part, first.unit)) is None:
        return None
    return Length(first.months + more.months, first.seconds + more.seconds, first.unit, is_closed=True)


def and_smaller(first: Length, count: int) -> Length | None:
    """ "An hour twenty"."""
    unit = {"hour": "minute", "minute": "second"}.get(first.unit)
    if first.is_closed or unit is None:
        return None
    return Length(first.months, first.seconds + count * SECONDS[unit], unit, is_closed=True)


def minutes_long(given: Length) -> int | None:
    """Of a length of some hours at most."""
    is_short = not given.months and given.seconds % 60 == 0 and given.seconds <= DAY / 4
    return int(given.seconds / 60) if is_short else None


def same(unit: str, other: str) -> str | None:
    return unit if unit == other else None


def in_weeks(given: Length) -> Length | None:
    return given if given.unit in ("week", "fortnight") and given.is_in_days else None


def backwards(given: Length) -> Length:
    return given._replace(months=-given.months, seconds=-given.seconds)
