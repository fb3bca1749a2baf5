"""From one day or moment to another. Both count, and an open end is null."""

from datetime import date, datetime

from embrace_core.rows import TypedValue
from embrace_core.typed.meanings.ranges import Range, ends_of
from embrace_core.typed.setting import Setting
from embrace_core.typed.value_type import ValueType


def _written(end: date | None) -> str | None:
    if isinstance(end, datetime):
        return end.isoformat(timespec="minutes")
    return end.isoformat() if end else None


def read(times: Range, setting: Setting) -> list[TypedValue]:
    ends = ends_of(times, setting)
    return [{"from": _written(ends[0]), "to": _written(ends[1])}] if ends else []


TYPE = ValueType("period", read)
