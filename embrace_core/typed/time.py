"""The time of day. With no half of the day, the hour is first as said."""

from datetime import datetime, timedelta

from embrace_core.typed.meanings.clocks import DAY, HOUR, minutes_of
from embrace_core.typed.meanings.days import When
from embrace_core.typed.meanings.periods import days_of, moments_of
from embrace_core.typed.setting import Setting
from embrace_core.typed.value_type import Bounds, ValueType


def read(when: When, setting: Setting) -> list[str]:
    """Another day may go with it only as in "tomorrow afternoon at 3", where it is a piece of the time."""
    if when.clock is None or (when.has_days and days_of(when, setting.today) is None):
        return []
    if when.part is None and says_more(when, setting) and not _is_today(when, setting):
        return []
    return [f"{minutes % DAY // HOUR:02}:{minutes % HOUR:02}" for minutes in minutes_of(when.clock, when.part)]


def _is_today(when: When, setting: Setting) -> bool:
    return when.days_alone == When(setting.today, setting.today)


def says_more(when: When, setting: Setting) -> bool:
    """Any day does, but for that of "tonight", "this morning" and "in two hours"."""
    if when.clock and when.clock.manner == "counted":
        return not any(timedelta(0) <= each - setting.now < timedelta(1) for each in moments_of(when, setting.now))
    return when.has_days and not (when.part and _is_today(when, setting))


def own_part(when: When) -> When | None:
    if when.clock is None:
        return None
    return when if when.clock.manner == "counted" else When(clock=when.clock, part=when.part)


def read_bound(written: str) -> str:
    return written if written == "24:00" else datetime.strptime(written, "%H:%M").strftime("%H:%M")


TYPE = ValueType("moment", read, bounds=Bounds(read_bound, "08:00..18:00"), own_part=own_part, says_more=says_more)
