"""A place in an order, as a number."""

from embrace_core.typed.value_type import NUMBERS, ValueType

TYPE = ValueType("ordinal", lambda place, setting: [int(place)], bounds=NUMBERS, scales=True)
