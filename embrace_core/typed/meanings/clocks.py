"""Times of the day, and its parts. Both count minutes from its start, and may pass midnight."""

from fractions import Fraction
from typing import Literal, NamedTuple

HOUR, HALF_DAY, DAY = 60, 12 * 60, 24 * 60

# How it was said, which tells whether it may be twelve hours later:
# "loose" may; "formal" is on the 24-hour clock unless that cannot be; "padded", as "07:30", only if a word says so;
# "fixed" never. "counted" is fixed too, by how long it is from now.
Manner = Literal["loose", "formal", "padded", "fixed", "counted"]


class Clock(NamedTuple):
    minutes: int
    manner: Manner


class Part(NamedTuple):
    """As a period, it runs from `start` to `end`. A time in it lies within twelve hours from `earliest`."""

    start: int
    end: int
    earliest: int


def part(start: int, end: int, earliest: float) -> Part:
    return Part(start * HOUR, end * HOUR, int(earliest * HOUR))


def dial(hour: str | int, minute: str | int = 0) -> Clock | None:
    minutes = int(hour) * HOUR + int(minute)
    if len(str(hour)) > 2 or len(str(minute)) > 2 or int(minute) >= HOUR or minutes > DAY:
        return None
    return Clock(minutes, "padded" if str(hour).startswith("0") else "fixed" if int(hour) > 12 else "loose")


def run_together(figures: str) -> Clock | None:
    """ "730", as recognisers write it."""
    return dial(figures[:-2], figures[-2:]) if len(figures) in (3, 4) else None


def formal(clock: Clock) -> Clock:
    return clock._replace(manner="formal") if clock.manner == "loose" else clock


def in_24_hours(clock: Clock) -> Clock:
    return clock._replace(manner="fixed")


def fixed(hour: int) -> Clock:
    return Clock(hour * HOUR, "fixed")


def minutes_in(share_of_an_hour: Fraction) -> int | None:
    return int(share_of_an_hour * HOUR) if share_of_an_hour * 4 in (1, 2, 3) else None


def in_fives(minutes: int) -> int | None:
    return None if minutes % 5 else minutes


def past(clock: Clock, minutes: int) -> Clock:
    return clock._replace(minutes=clock.minutes + minutes)


def to(clock: Clock, minutes: int) -> Clock:
    """Ten to one is 12:50, as it would be said."""
    left = clock.minutes - minutes
    return clock._replace(minutes=left + HALF_DAY if clock.manner == "loose" and left < HOUR else left % DAY)


def in_half(clock: Clock, half: int) -> Clock | None:
    """`half` is 0 for "am" and 1 for "pm"."""
    if clock.manner != "fixed" and (clock.minutes >= HOUR or not half):
        return Clock(clock.minutes % HALF_DAY + half * HALF_DAY, "fixed")
    return clock._replace(manner="fixed") if clock.minutes % DAY // HALF_DAY == half else None


def minutes_of(clock: Clock, within: Part | None) -> list[int]:
    """What it may be, the plainest first."""
    minutes, manner = clock
    if within is None:
        return [minutes, minutes + HALF_DAY] if manner in ("loose", "formal") else [minutes]
    if manner in ("loose", "formal", "padded") and minutes >= HOUR:
        return [within.earliest + (minutes - within.earliest) % HALF_DAY]
    inside = range(within.earliest - 2 * HOUR, within.earliest + HALF_DAY + HOUR)
    return [each for each in (minutes % DAY, minutes % DAY + DAY) if each in inside][:1]
