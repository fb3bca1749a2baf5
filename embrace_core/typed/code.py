"""Capitals and digits, such as a booking reference."""

from embrace_core.typed.meanings.spelling import settled
from embrace_core.typed.value_type import ValueType

TYPE = ValueType(
    "code",
    lambda code, setting: [settled(code)],
    examples=("{L}{L}{d}{d}{d}{d}", "{L} {L} {d} {d} {d}", "{L}{m}-{L}{L}"),
    fillers="code_lead",
)
