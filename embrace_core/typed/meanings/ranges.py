"""From one time to another. Both ends count."""

from datetime import date, datetime, timedelta
from typing import NamedTuple

from embrace_core.typed.meanings.clocks import DAY
from embrace_core.typed.meanings.days import When, both
from embrace_core.typed.meanings.lengths import Length
from embrace_core.typed.meanings.periods import day_of, days_of, minutes_into, moments_of
from embrace_core.typed.meanings.shifts import days_ahead, from_now, moved, right_now
from embrace_core.typed.setting import Setting

HOURS_OF_THE_DAY = range(7, 19)

Ends = tuple[date | None, date | None]


class Range(NamedTuple):
    """One end may be open. With `is_beside`, the other does not count: "after Friday" begins on Saturday."""

    start: When | None
    end: When | None
    is_beside: bool = False
    looks_back: bool = False


def between(start: When, end: When) -> Range | None:
    """In "from 3 to 5 May", the 3 is no hour."""
    is_alike = bool(start.clock) == bool(end.clock) or bool(start.part or end.part)
    return Range(start, end) if is_alike or (start.has_days and end.has_days) else None


def all_of(when: When) -> Range:
    return Range(when, when)


def starting(when: When) -> Range:
    return Range(when, None)


def from_or_of(setting: Setting, when: When) -> Range:
    """ "From Monday" has no end, but "photos from yesterday" are of that day."""
    return all_of(when) if when.last and when.last < setting.today else starting(when)


def since(when: When) -> Range:
    return Range(when, None, looks_back=True)


def until(when: When) -> Range:
    return Range(None, when)


def after(when: When) -> Range:
    return Range(when, None, is_beside=True)


def before(when: When) -> Range:
    return Range(None, when, is_beside=True)


def coming(setting: Setting, length: Length, gap: int = 1) -> Range | None:
    """ "The next three days" begin tomorrow, and "the last three" end yesterday. With no `gap`, today counts."""
    is_back, far = length.months < 0 or length.seconds < 0, from_now(setting, length)
    near = days_ahead(setting, -gap if is_back else gap) if length.is_in_days else right_now(setting)
    if far is None:
        return None
    return Range(far, near) if is_back else Range(near, far)


def lasting(setting: Setting, start: When, length: Length) -> Range | None:
    """Two weeks from a Monday end on a Sunday."""
    end = moved(setting, start, length._replace(seconds=length.seconds - (DAY * 60 if length.is_in_days else 0)))
    return Range(start, end.days_alone if length.is_in_days else end) if end else None


def on_the_day(times: Range, when: When) -> Range | None:
    """ "Tomorrow from 3 to 5", or "Monday to Friday next week"."""
    start, end = times.start, times.end
    if start and end and start.has_days and not when.is_one_day:
        start, end = both(start, when), both(end, when)
        return times._replace(start=start, end=end) if start and end else None
    if when.clock or any(each and each.has_days for each in (start, end)) or (when.has_days and not when.is_one_day):
        return None
    joined = both(start or end or When(), when)
    return joined and (times._replace(start=joined) if start else times._replace(end=joined))


def ends_of(times: Range, setting: Setting) -> Ends | None:
    start, end = times.start, times.end
    if start and end:
        if start == end:
            return next(iter(_extents(start, setting.now)), None)
        return _under_way(start, end, setting.now) or _closed(start, end, setting.now)
    now = setting.now
    if times.looks_back and start:
        start = _pinned(start, now.date(), looks_back=True) if start.has_days else start
        now -= timedelta(minutes=0 if start is None or start.has_days else DAY - 1)
    if not (when := start or end) or not (extents := _extents(when, now)):
        return None
    first, last = max(extents) if times.looks_back and not when.has_days else extents[0]
    step = timedelta(0 if isinstance(first, datetime) else 1)
    if start:
        return last + step if times.is_beside else first, None
    return None, first - step if times.is_beside else last


def _extents(when: When, now: datetime) -> list[tuple[date, date]]:
    """Where it may begin and end, the plainest first."""
    if when.clock:
        return [(moment, moment) for moment in moments_of(when, now)]
    if when.part is None:
        return [days] if (days := days_of(when, now.date())) else []
    is_over = not when.has_days and minutes_into(now.date(), when.part.end) <= now
    day = day_of(when, now.date()) if when.has_days else now.date() + timedelta(is_over)
    return [(minutes_into(day, when.part.start), minutes_into(day, when.part.end))] if day else []


def _pinned(when: When, today: date, looks_back: bool = False) -> When | None:
    days = days_of(when, today, looks_back) if when.has_days else (today, today)
    return When(*days, clock=when.clock, part=when.part) if days else None


def _detail(when: When) -> int:
    return 3 if when.first else 2 if when.month or when.easter is not None else int(when.has_days)


def _as_moment(day: date, minutes: int) -> datetime:
    return day if isinstance(day, datetime) else minutes_into(day, minutes)


def _under_way(start: When, end: When, now: datetime) -> Ends | None:
    """ "April 1 to 15" and "9 to 5" may have begun. A weekday, or a day with no month, is more likely the next."""
    if start.first or end.first or (start.has_days and not start.month) or (not start.has_days and end.has_days):
        return None
    begun = _pinned(start, now.date(), looks_back=True)
    found = begun and _closed(begun, end, now if start.has_days else minutes_into(now.date(), 0))
    return found if found and found[1] and _as_moment(found[1], DAY) > now else None


def _closed(start: When, end: When, now: datetime) -> Ends | None:
    """The end that says more is found first, as in "3 to 5 May". The shortest reading counts, by day first."""
    if _detail(end) > _detail(start):
        days = days_of(end, now.date())
        if days is None or (pinned := _pinned(start, days[0], looks_back=True)) is None:
            return None
        start = pinned
    found = []
    for first, _ in _extents(start, now):
        begins = _as_moment(first, 0)
        lasts = (last for _, last in _extents(end, begins + timedelta(minutes=isinstance(first, datetime))))
        found += [(first, last) for last in lasts if _as_moment(last, DAY) > begins]
    return min(found, key=_length_and_nightliness, default=None)


def _length_and_nightliness(ends: tuple[date, date]) -> tuple[timedelta, bool]:
    begins = _as_moment(ends[0], 0)
    return _as_moment(ends[1], DAY) - begins, begins.hour not in HOURS_OF_THE_DAY
