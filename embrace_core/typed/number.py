"""A number, with its sign. A unit or a currency may stand beside it."""

from embrace_core.typed.meanings.amounts import as_number
from embrace_core.typed.value_type import NUMBERS, ValueType

TYPE = ValueType(
    "number",
    lambda amount, setting: [as_number(amount)],
    examples=("{n}", "{m}", "{d}"),
    bounds=NUMBERS,
    scales=True,
    fillers="number_filler",
)
