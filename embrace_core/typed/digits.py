"""A string of digits, such as a telephone number."""

from embrace_core.typed.value_type import ValueType

TYPE = ValueType("digits", lambda digits, setting: [digits], examples=("{d}{d}{d}", "{d}{d}{d}{d}"))
