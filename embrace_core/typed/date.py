"""A day. One with no year is the next such day, which may be today, unless only a weekday is said."""

from datetime import date

from embrace_core.typed.meanings.days import When
from embrace_core.typed.meanings.periods import day_of
from embrace_core.typed.meanings.shifts import right_now
from embrace_core.typed.setting import Setting
from embrace_core.typed.value_type import Bounds, ValueType


def read(when: When, setting: Setting) -> list[str]:
    """A part of the day may go with it, but no time."""
    if when.clock and when != right_now(setting):
        return []
    day = day_of(when, setting.today, setting.looks_back)
    return [day.isoformat()] if day and not (setting.looks_back and day > setting.today) else []


def own_part(when: When) -> When | None:
    return when.days_alone if when.is_one_day else None


BOUNDS = Bounds(lambda written: str(date.fromisoformat(written)), "2025-01-01..2025-12-31")
TYPE = ValueType("moment", read, bounds=BOUNDS, own_part=own_part)
