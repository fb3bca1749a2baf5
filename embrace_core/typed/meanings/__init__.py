"""What phrases mean, and the functions with which rules build that. They know no language."""

import inspect
from collections.abc import Callable

from embrace_core.typed.meanings import amounts, clocks, days, lengths, periods, prices, ranges, shifts, spelling

FUNCTIONS: dict[str, Callable[..., object]] = {
    name: function
    for module in (amounts, clocks, days, lengths, periods, prices, ranges, shifts, spelling)
    for name, function in inspect.getmembers(module, inspect.isfunction)
    if function.__module__ == module.__name__ and not name.startswith("_")
}
