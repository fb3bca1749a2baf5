"""Find the days and the moments that a `When` stands for."""

import calendar
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import islice

from dateutil.easter import easter

from embrace_core.typed.meanings.clocks import DAY, HOUR, minutes_of
from embrace_core.typed.meanings.days import When

YEARS_SEARCHED = 9  # the 29th of February may be eight years away
NIGHT_ENDS = 5  # the hour until which "tonight" is still the night that has begun

Days = tuple[date, date]


def _in_month(when: When, year: int, month: int) -> Iterator[Days]:
    size = calendar.monthrange(year, month)[1]
    first, said = date(year, month, 1), when.day or when.from_day
    if when.easter is not None:
        day = easter(year) + timedelta(when.easter)
        yield from [(day, day)] if day.month == month and when.day in (None, day.day) else []
    elif said and said <= size:
        day = first + timedelta(said - 1 if said > 0 else size + said)
        day += timedelta((when.weekday - day.weekday()) % 7 if when.from_day and when.weekday is not None else 0)
        yield from [(day, day)] if day.month == month or said < 29 else []
    elif not said and when.weekday is not None:
        days = (first + timedelta(number) for number in range((when.weekday - first.weekday()) % 7, size, 7))
        yield from ((day, day) for day in days)
    elif not said:
        yield first, first.replace(day=size)


def _occurrences(when: When, start: date, months: int, step: int) -> Iterator[Days]:
    for count in range(months):
        year, month = divmod(start.year * 12 + start.month - 1 + count * step, 12)
        if when.month in (None, month + 1):
            yield from list(_in_month(when, year, month + 1))[::step]


def days_of(when: When, today: date, looks_back: bool = False) -> Days | None:
    """The first and the last day. Without bounds it is the next such, or the last; within them there must be one.

    A weekday alone is never today. Beside a date, it does not choose among years: it agrees, or there is no such day.
    """
    if when.first and when.last and when[2:7] == (None,) * 5:
        found = (when.first, when.last) if when.first <= when.last else None
    elif when.first and when.last:
        months = (when.last.year - when.first.year) * 12 + when.last.month - when.first.month + 1
        cut = (
            (max(first, when.first), min(last, when.last)) for first, last in _occurrences(when, when.first, months, 1)
        )
        inside = list(islice((days for days in cut if days[0] <= days[1]), 2))
        found = inside[0] if len(inside) == 1 else None
    elif when.has_days and not (when.month and when.weekday is not None and (when.day, when.from_day) == (None, None)):
        step = -1 if looks_back else 1
        today += timedelta(step if when.is_a_weekday else 0)
        every = _occurrences(when, today, 12 * YEARS_SEARCHED, step)
        found = next((days for days in every if (days[0] <= today if looks_back else days[1] >= today)), None)
    else:
        found = None
    return found if found and when.weekday in (None, found[0].weekday()) else None


def day_of(when: When, today: date, looks_back: bool = False) -> date | None:
    days = days_of(when, today, looks_back) if when.is_one_day else None
    return days[0] if days else None


def minutes_into(day: date, minutes: int) -> datetime:
    return datetime.combine(day, time()) + timedelta(minutes=minutes)


def moments_of(when: When, now: datetime) -> list[datetime]:
    """The plainest first. With no day they are the next such, and on a later day the hour is first as said."""
    if when.clock is None:
        return []
    times = minutes_of(when.clock, when.part)
    if not when.has_days:
        today = (minutes_into(now.date(), minutes % DAY) for minutes in times)
        coming = [moment + timedelta(moment < now) for moment in today]
        return sorted(coming) if when.clock.manner == "loose" else coming
    if (day := day_of(when, now.date())) is None:
        return []
    if day == now.date() and now.hour < NIGHT_ENDS and times and times[0] - DAY >= now.hour * HOUR + now.minute:
        times = [times[0] - DAY]
    moments = [minutes_into(day, minutes % DAY if place else minutes) for place, minutes in enumerate(times)]
    return sorted(moments, key=lambda moment: moment < now)
