"""All that was said of a time, piece by piece. The pieces join in any order, and only then is a day looked for."""

from datetime import date
from typing import NamedTuple

from embrace_core.typed.meanings.clocks import HOUR, Clock, Part
from embrace_core.typed.setting import Setting

LAST = -1
# How far ahead a year of two digits may lie, and how far where it might as well be an hour.
MOST_YEARS_AHEAD, MOST_YEARS_AHEAD_IF_SMALL = 30, 10


class When(NamedTuple):
    """It lies from `first` to `last`. A weekday is 0 for Monday, and a negative `day` counts from the month's end.

    With `from_day`, it is the first such weekday on or after that day of the month. `easter` counts days from Easter.
    """

    first: date | None = None
    last: date | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    from_day: int | None = None
    easter: int | None = None
    clock: Clock | None = None
    part: Part | None = None

    @property
    def days_alone(self) -> "When":
        return When(*self[:-2])

    @property
    def is_one_day(self) -> bool:
        is_pinned = self.first is not None and self.first == self.last
        return is_pinned or (self.day, self.weekday, self.easter) != (None, None, None)

    @property
    def is_a_weekday(self) -> bool:
        """With no other word on which day."""
        return self.weekday is not None and self.days_alone == When(weekday=self.weekday)

    @property
    def has_days(self) -> bool:
        return self.is_one_day or self.first is not None or self.month is not None


def both(left: When, right: When) -> When | None:
    """None where a thing is said twice, as two times are. What contradicts itself is joined, and has no day."""
    if left.part and right.part and abs(left.part.earliest - right.part.earliest) <= 4 * HOUR:
        right = right._replace(part=None)  # "tonight at nine in the evening"
    if any(one is not None and other is not None for one, other in zip(left[2:], right[2:], strict=True)):
        return None
    joined = When._make(other if one is None else one for one, other in zip(left, right, strict=True))
    if not (left.first and left.last and right.first and right.last):
        return joined
    if left[:2] != right[:2] and left.last - left.first == right.last - right.first:
        return None
    return joined._replace(first=max(left.first, right.first), last=min(left.last, right.last))


def without_clock(when: When) -> When | None:
    return None if when.clock else when


def at(clock: Clock) -> When:
    return When(clock=clock)


def during(part: Part) -> When:
    return When(part=part)


def on_weekday(weekday: int) -> When:
    return When(weekday=weekday)


def on_day(day: int) -> When:
    return When(day=day)


def in_month(month: int) -> When:
    return When(month=month)


def in_year(year: int) -> When:
    return When(date(year, 1, 1), date(year, 12, 31))


def on(day: int, month: int) -> When:
    return When(month=month, day=day)


def from_easter(days: int) -> When:
    return When(easter=days)


def weekday_from(weekday: int, day: int) -> When:
    return When(weekday=weekday, from_day=day)


def nth_weekday(place: int, weekday: int) -> When | None:
    """Of some month. `place` may be `LAST`."""
    return weekday_from(weekday, -7 if place == LAST else 7 * place - 6) if place <= 5 else None


def with_year(setting: Setting, when: When, figures: str) -> When | None:
    """Of four digits, or of two."""
    if len(figures) != 2:
        return both(when, in_year(int(figures))) if len(figures) == 4 and int(figures) >= 1000 else None
    today = setting.today
    is_yet_to_come = (when.month or 0, when.day or 0) > (today.month, today.day)
    latest = today.year - is_yet_to_come if setting.looks_back else today.year + MOST_YEARS_AHEAD
    return both(when, in_year(latest - (latest - int(figures)) % 100))


def with_short_year(setting: Setting, when: When, figures: str) -> When | None:
    """After a month's name. In "May 5 10", a past year is less likely than an hour or a number of guests."""
    is_soon = (int(figures) - setting.now.year) % 100 <= MOST_YEARS_AHEAD_IF_SMALL
    return with_year(setting, when, figures) if setting.looks_back or is_soon or int(figures) > 31 else None


def day_first(setting: Setting, day: str, month: str) -> When | None:
    """Two numbers. In a region that has the month first, they are read so only where they cannot be read its way."""
    return None if setting.order == "month_first" and int(day) <= 12 else _numbered(day, month)


def month_first(setting: Setting, month: str, day: str) -> When | None:
    return None if setting.order == "day_first" and int(day) <= 12 else _numbered(day, month)


def _numbered(day: str, month: str) -> When | None:
    is_valid = max(len(day), len(month)) <= 2 and 1 <= int(day) <= 31 and 1 <= int(month) <= 12
    return on(int(day), int(month)) if is_valid else None


def piece_of(figures: str, size: int, start: int, end: int) -> str | None:
    """Of so many digits that were written as one number."""
    return figures[start:end] if len(figures) == size else None


def only_in(setting: Setting, regions: str, when: When) -> When | None:
    """ "-" stands for no region."""
    return when if (setting.region or "-") in regions.split() else None


def except_in(setting: Setting, regions: str, when: When) -> When | None:
    return None if only_in(setting, regions, when) else when
