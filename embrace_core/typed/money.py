"""An amount, with its currency if one was named."""

from embrace_core.rows import TypedValue
from embrace_core.typed.meanings.amounts import as_number
from embrace_core.typed.meanings.prices import AMBIGUOUS, Price
from embrace_core.typed.setting import Setting
from embrace_core.typed.value_type import NUMBERS, ValueType


def read(price: Price, setting: Setting) -> list[TypedValue]:
    if price.currency == AMBIGUOUS:
        return []
    return [{"amount": as_number(price.amount), "currency": price.currency or None}]


TYPE = ValueType(
    "money",
    read,
    examples=("€{m}", "{n} €", "${n}", "{h}00"),
    bounds=NUMBERS._replace(measure=lambda value, bound: value["amount"]),
)
