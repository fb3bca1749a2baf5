"""Read numbers, times and their like, as people say them and as recognisers write them.

A language's `words.toml` turns its words into symbols, and one grammar over those serves every language.
"""

from collections.abc import Callable
from datetime import date

from perturbation_aug.languages.typed.clock import read_time
from perturbation_aug.languages.typed.dates import read_date
from perturbation_aug.languages.typed.quantities import read_digits, read_duration, read_number, read_ordinal

# Each takes the symbols and today's date, and gives None for what it cannot read.
READERS: dict[str, Callable[[str, date], float | str | None]] = {
    "number": lambda symbols, today: read_number(symbols),
    "ordinal": lambda symbols, today: read_ordinal(symbols),
    "duration": lambda symbols, today: read_duration(symbols),
    "time": lambda symbols, today: read_time(symbols),
    "date": read_date,
    "digits": lambda symbols, today: read_digits(symbols),
}
