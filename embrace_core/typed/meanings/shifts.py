"""Times that are counted from now, or from another time."""

from datetime import date, datetime, timedelta

from dateutil.relativedelta import relativedelta

from embrace_core.typed.meanings.clocks import HOUR, Clock, Manner
from embrace_core.typed.meanings.days import LAST, When, both, in_year
from embrace_core.typed.meanings.lengths import MONTHS, Length
from embrace_core.typed.meanings.periods import day_of, days_of, moments_of
from embrace_core.typed.setting import Setting

SATURDAY, THURSDAY = 5, 3


def at_moment(moment: date, manner: Manner = "counted") -> When:
    if not isinstance(moment, datetime):
        return When(moment, moment)
    return When(moment.date(), moment.date(), clock=Clock(moment.hour * HOUR + moment.minute, manner))


def right_now(setting: Setting) -> When:
    return at_moment(setting.now)


def time_now(setting: Setting) -> Clock:
    return Clock(setting.now.hour * HOUR + setting.now.minute, "fixed")


def days_ahead(setting: Setting, days: int) -> When:
    day = setting.today + timedelta(days)
    return When(day, day)


def moved(setting: Setting, when: When, length: Length) -> When | None:
    if length.months.denominator > 1:
        return None
    step = relativedelta(months=int(length.months), seconds=int(length.seconds))
    if not length.is_in_days:
        moments = moments_of(when, setting.now) if when.has_days else []
        return at_moment(moments[0] + step) if moments else None
    if (day := day_of(when, setting.today, setting.looks_back)) is None:
        return None
    clock = None if when == right_now(setting) else when.clock  # "a week from now" is a day
    return When(day + step, day + step, clock=clock, part=when.part)


def from_now(setting: Setting, length: Length) -> When | None:
    return moved(setting, right_now(setting), length)


def chosen(setting: Setting, when: When, which: int) -> When | None:
    """This one (0), the next (1) or the last (-1), and so on. Only this one may be today."""
    if when.first or not which:
        start = setting.today + timedelta(1 if setting.looks_back else -1) * when.is_a_weekday
        days = None if when.first else days_of(when, start, setting.looks_back)
        return When(*days) if days else None
    step, days = 1 if which > 0 else -1, (setting.today, setting.today)
    for _ in range(abs(which)):
        if when.is_one_day:
            days = days and days_of(when, days[0] + timedelta(0 if when.is_a_weekday else step), step < 0)
        else:
            days = days and days_of(when, days[0].replace(day=1) + relativedelta(months=step), step < 0)
    return When(*days) if days else None


def next_weekday(setting: Setting, weekday: int) -> When:
    """On a Tuesday, nobody says "next Wednesday" for tomorrow."""
    return days_ahead(setting, (weekday - setting.today.weekday() - 2) % 7 + 2)


def weekday_beside(setting: Setting, weekday: int, when: When, count: int) -> When | None:
    """ "The third Monday after Christmas". `count` is below zero for those before."""
    day = day_of(when, setting.today, setting.looks_back)
    if day is None or not count:
        return None
    side = 1 if count > 0 else -1
    found = day + timedelta(side * ((side * (weekday - day.weekday()) - 1) % 7 + 1) + 7 * (count - side))
    return When(found, found)


def _holding(day: date, unit: str, which: int = 0) -> When | None:
    if unit == "day":
        return When(day + timedelta(which), day + timedelta(which))
    if unit in ("week", "weekend"):
        monday = day + timedelta(7 * which - day.weekday())
        return When(monday + timedelta(SATURDAY if unit == "weekend" else 0), monday + timedelta(6))
    if unit not in ("month", "quarter", "year"):
        return None
    size = MONTHS[unit]
    first = date(day.year, (day.month - 1) // size * size + 1, 1) + relativedelta(months=which * size)
    return When(first, first + relativedelta(months=size, days=-1))


def calendar_unit(setting: Setting, unit: str, which: int) -> When | None:
    """This week (0), next month (1), last year (-1). A week begins on Monday."""
    return None if unit == "day" else _holding(setting.today, unit, which)


def unit_of(setting: Setting, unit: str, when: When) -> When | None:
    """ "The week of the 5th"."""
    day = day_of(when, setting.today, setting.looks_back) if unit in ("week", "weekend") else None
    return _holding(day, unit) if day else None


def nth_unit(setting: Setting, place: int, unit: str, span: When) -> When | None:
    """ "The first week of May" is the first that has its Thursday in May. `place` may be `LAST`."""
    if span.is_one_day or (days := days_of(span, setting.today, setting.looks_back)) is None:
        return None
    first, last = days
    if weekday := {"week": THURSDAY, "weekend": SATURDAY}.get(unit):
        first += timedelta((weekday - first.weekday()) % 7)
        last -= timedelta((last.weekday() - weekday) % 7)
    found = _holding(last, unit) if place == LAST else _holding(first, unit, place - 1)
    return found if found and found.first and found.first <= last else None


def numbered_unit(setting: Setting, place: int, unit: str) -> When | None:
    """ "Week 12" or "the third quarter", with no year: the next such."""
    today = setting.today
    for year in (today.year, today.year + (-1 if setting.looks_back else 1)):
        found = nth_unit(setting, place, unit, in_year(year))
        if (
            found
            and found.first
            and found.last
            and (found.first <= today if setting.looks_back else found.last >= today)
        ):
            return found
    return None


def third_of(setting: Setting, third: int, span: When) -> When | None:
    """Its beginning (0), its middle (1) or its end (2)."""
    if span.is_one_day or (days := days_of(span, setting.today, setting.looks_back)) is None:
        return None
    first, last = days
    if (last - first).days == 6:
        edges = [(first + timedelta(start), first + timedelta(end)) for start, end in ((0, 1), (1, 3), (3, 6))]
    elif first.day == 1 and first.month == last.month and last.day >= 28:
        edges = [
            (first, first.replace(day=10)),
            (first.replace(day=11), first.replace(day=20)),
            (first.replace(day=21), last),
        ]
    elif (first.month, first.day, last.month) == (1, 1, 12):
        edges = [(first.replace(month=month), first + relativedelta(months=month + 3, days=-1)) for month in (1, 5, 9)]
    else:
        return None
    return When(*edges[third])


def half_of(setting: Setting, half: int, span: When) -> When | None:
    """The first (1), second or `LAST` half of a month or a year."""
    if span.is_one_day or half > 2 or (days := days_of(span, setting.today, setting.looks_back)) is None:
        return None
    first, last = days
    size = last + timedelta(1) - first
    if first.day != 1 or size.days not in (28, 29, 30, 31, 365, 366):
        return None
    middle = first.replace(day=16) if size.days < 365 else first.replace(month=7)
    return When(first, middle - timedelta(1)) if half == 1 else When(middle, last)


def last_day_of(setting: Setting, span: When) -> When | None:
    """Of a month or more, as a week may end on Friday or on Sunday."""
    days = None if span.is_one_day else days_of(span, setting.today, setting.looks_back)
    return When(days[1], days[1]) if days and (days[1] - days[0]).days > 7 else None


def rest_of(setting: Setting, span: When) -> When | None:
    days = days_of(span, setting.today)
    return When(setting.today, days[1]) if days and days[0] <= setting.today <= days[1] else None


def in_span(when: When, span: When) -> When | None:
    return both(when, span) if not span.is_one_day and (when.has_days or not when.clock) else None
