"""A day and a time. With no day, it is the next such moment."""

from datetime import datetime

from embrace_core.rows import Value
from embrace_core.typed.meanings.days import When
from embrace_core.typed.meanings.periods import moments_of
from embrace_core.typed.setting import Setting
from embrace_core.typed.time import read_bound
from embrace_core.typed.value_type import Bounds, ValueType


def read(when: When, setting: Setting) -> list[str]:
    return [moment.isoformat(timespec="minutes") for moment in moments_of(when, setting.now)]


def _bound(written: str) -> str:
    """A time of day, a day, or both."""
    if "-" not in written:
        return read_bound(written)
    moment = datetime.fromisoformat(written)
    return moment.isoformat(timespec="minutes")[: 16 if "T" in written else 10]


def _measure(value: str, bound: Value) -> str:
    return value[: len(str(bound))] if "-" in str(bound) else value[-5:]


TYPE = ValueType("moment", read, bounds=Bounds(_bound, "08:00..18:00", _measure))
