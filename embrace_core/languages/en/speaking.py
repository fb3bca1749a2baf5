"""English numbers, amounts, times and dates as they are said. The first reading of each is the plainest."""

import re
from collections.abc import Callable

from embrace_core.languages.numbers import NumberWords

NUMBERS = NumberWords("en")
cardinal, digits = NUMBERS.cardinal, NUMBERS.digits

_MONTHS = "january february march april may june july august september october november december".split()
_CURRENCIES = {"$": ("dollar", "cent", "cents"), "€": ("euro", "cent", "cents"), "£": ("pound", "penny", "pence")}
_SCALES = {"k": "thousand", "m": "million", "bn": "billion"}
_DIALLED = ("911", "411", "311")
_AMOUNT = r"(?:[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+)(?:\.[0-9]+)?|(?<![\w.])\.[0-9]+"


def _pair(high: int, low: int) -> str:
    if low == 0:
        return f"{cardinal(high)} hundred"
    return f"{cardinal(high)} {'oh ' if low < 10 else ''}{cardinal(low)}"


def _amount(written: str) -> str:
    whole, _, fraction = written.replace(",", "").partition(".")
    words = digits(whole) if len(whole) > 15 or not whole else cardinal(int(whole))
    return f"{words} point {digits(fraction)}" if fraction else words


def _number(written: str) -> list[str]:
    if not written.isdigit():
        return [_amount(written)]
    is_code = (len(written) > 7 and not written.endswith("000")) or (len(written) > 1 and written[0] == "0")
    if is_code or written in _DIALLED or len(written) > 15:
        return list(dict.fromkeys([digits(written), digits(written).replace("zero", "oh")]))
    number = int(written)
    if 1100 <= number < 2100 and not 2000 <= number < 2010:
        return [_pair(*divmod(number, 100)), cardinal(number)]
    if 100 < number < 1000 and written[1] == "0" != written[2]:
        return [cardinal(number), _pair(*divmod(number, 100))]
    return [cardinal(number)]


def _money(sign: str, minus: str | None, amount: str, scale: str | None) -> list[str]:
    unit, cent, cents = _CURRENCIES[sign]
    whole, _, fraction = amount.partition(".")
    main = f"{_amount(whole or '0')} {unit}{'' if whole == '1' else 's'}"
    if scale:
        readings = [f"{_amount(amount)} {_SCALES.get(scale, scale)} {unit}s"]
    elif len(fraction) > 2:
        readings = [f"{_amount(amount)} {unit}s"]
    elif not (count := int(fraction.ljust(2, "0"))):
        readings = [main]
    else:
        small = f"{cardinal(count)} {cent if count == 1 else cents}"
        readings = [f"{main} and {small}", f"{main} {cardinal(count)}"] if whole.strip("0") else [small]
    return [f"minus {reading}" if minus else reading for reading in readings]


def _time(hours: str, minutes: str) -> list[str]:
    hour, minute = int(hours), int(minutes)
    this, following = cardinal(hour % 12 or 12), cardinal(hour % 12 + 1)
    evening = 12 < hour < 24  # "7:30" may be followed by "pm", so it says nothing of the half of the day
    if minute == 0:
        others = [_pair(hour, 0), f"{this} o'clock", f"{this} p m"] if evening else [this]
        return [f"{cardinal(hour)} o'clock", *others]
    readings = [_pair(hour, minute), _pair(hour, minute), _pair(hour % 12 or 12, minute) + (" p m" if evening else "")]
    if minute % 5 == 0:
        amount = min(minute, 60 - minute)
        words = {15: "quarter", 30: "half"}.get(amount) or cardinal(amount)
        readings.append(f"{words} past {this}" if minute <= 30 else f"{words} to {following}")
    return readings


def _date(year: str, month: str, day: str) -> list[str]:
    name, nth, said_year = _MONTHS[int(month) - 1], NUMBERS.ordinal(int(day)), _number(year)[0]
    return [f"{name} {nth} {said_year}", f"the {nth} of {name} {said_year}"]


def _fraction(whole: str | None, above: str, below: str) -> list[str]:
    if int(above) >= int(below):
        return [" ".join(cardinal(int(part)) for part in (whole, above, below) if part)]
    part = {"2": "half", "4": "quarter"}.get(below) or NUMBERS.ordinal(int(below))
    words = f"a {part}" if above == "1" else f"{cardinal(int(above))} {part}s"
    if whole:
        return [f"{cardinal(int(whole))} and {words}"]
    return ["half", "a half", "one half"] if below == "2" else [words]


def _decade(written: str) -> list[str]:
    return [re.sub("y$", "ie", _number(written)[0]) + "s"]


# In the order in which they are tried. Each function takes its pattern's groups.
PATTERNS: list[tuple[str, Callable[..., list[str]]]] = [
    (rf"([$€£])(-)?({_AMOUNT})(?: ?(thousand|million|billion|trillion|k|m|bn)\b)?", _money),
    (r"([12][0-9]{3})-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])(?![0-9])", _date),
    (
        r"((?:(?:1-)?[0-9]{3}[-.]|\([0-9]{3}\) ?)[0-9]{3}[-.][0-9]{4}|[0-9]{3}-(?![0-9]+00\b)[0-9]{4})\b",
        lambda dialled: [digits(dialled), digits(dialled).replace("zero", "oh")],
    ),
    (r"([01]?[0-9]|2[0-4]):([0-5][0-9])(?::00)?(?![0-9])", _time),
    (r"(0?[1-9]|1[0-2])\.?([0-5][0-9])(?= ?[ap]\.?m\b)", _time),
    (r"(?:([0-9]{1,3}) )?(?<!/)([1-9])/([2-9]|10)(?![0-9/])", _fraction),
    (r"'?([1-9]0|(?:1[1-9]|20)[0-9]0)'?s\b", _decade),
    (r"([0-9]{1,6})(?:st|nd|rd|th)\b", lambda number: [NUMBERS.ordinal(int(number))]),
    (f"({_AMOUNT})", _number),
]
