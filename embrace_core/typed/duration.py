"""A length of time, in seconds. A year counts 365 days and a month 30. No length is below zero."""

from embrace_core.typed.meanings.amounts import as_number
from embrace_core.typed.meanings.lengths import DAY, Length
from embrace_core.typed.setting import Setting
from embrace_core.typed.value_type import NUMBERS, ValueType


def read(length: Length, setting: Setting) -> list[float]:
    years, months = divmod(length.months, 12)
    seconds = (365 * years + 30 * months) * DAY + length.seconds
    return [] if length.months < 0 or length.seconds < 0 else [as_number(seconds)]


TYPE = ValueType("duration", read, bounds=NUMBERS, scales=True, fillers="duration_filler")
