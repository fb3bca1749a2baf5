"""Written English as it is said: no case, no punctuation, numbers and times in words."""

import re
from random import Random

from perturbation_aug.languages.punctuation import without_punctuation

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_SCALES = ((10**6, "million"), (1000, "thousand"), (100, "hundred"))
_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}
_SIGNS = {
    "&": "and",
    "%": "percent",
    "+": "plus",
    "@": "at",
    "°": "degrees",
    "$": "dollars",
    "€": "euros",
    "£": "pounds",
}
_PIECE = re.compile(
    r"(?P<currency>[$€£](?=[0-9]))?(?:"
    r"(?P<hour>[01]?[0-9]|2[0-4]):(?P<minute>[0-5][0-9])(?![0-9])"
    r"|(?P<ordinal>[0-9]{1,4})(?:st|nd|rd|th)\b"
    r"|(?P<whole>[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.(?P<fraction>[0-9]+))?)"
    r"|(?P<sign>[&%+@°$€£])|(?P<minus>^-(?=[0-9]))"
)

_CARDINALS = [*_SMALL, *_TENS, *(name for _, name in _SCALES)]


def _ordinal(word: str) -> str:
    return _ORDINALS.get(word) or re.sub("y$", "ie", word) + "th"


NUMBER_WORDS = frozenset([*_CARDINALS, *map(_ordinal, _CARDINALS), "once", "twice", "half", "quarter", "dozen"])


def say(written: str, rng: Random | None = None) -> str:
    """Give the words that are said for a written one. `rng` picks among readings; without it, the plainest."""
    word = written.lower()
    if word.isalpha():
        return word
    return without_punctuation(_PIECE.sub(lambda match: f" {_say_piece(match, rng)} ", word))


def cardinal(number: int) -> str:
    if number < 20:
        return _SMALL[number]
    if number < 100:
        return _TENS[number // 10 - 2] + (f" {_SMALL[number % 10]}" if number % 10 else "")
    size, name = next(scale for scale in _SCALES if number >= scale[0])
    return f"{cardinal(number // size)} {name}" + (f" {cardinal(number % size)}" if number % size else "")


def _say_piece(match: re.Match[str], rng: Random | None) -> str:
    if match["sign"]:
        return _SIGNS[match["sign"]]
    if match["minus"]:
        return "minus"
    if match["hour"]:
        readings = _times(int(match["hour"]), int(match["minute"]))
    elif match["ordinal"]:
        *head, last = cardinal(int(match["ordinal"])).split()
        readings = [" ".join([*head, _ordinal(last)])]
    else:
        readings = _numbers(match["whole"].replace(",", ""))
    words = rng.choice(readings) if rng else readings[0]
    if match["fraction"]:
        words += f" point {_digits(match['fraction'])}"
    return f"{words} {_SIGNS[match['currency']]}" if match["currency"] else words


def _digits(digits: str) -> str:
    return " ".join(_SMALL[int(digit)] for digit in digits)


def _pair(high: int, low: int) -> str:
    return f"{cardinal(high)} {'hundred' if low == 0 else 'oh ' * (low < 10) + cardinal(low)}"


def _numbers(digits: str) -> list[str]:
    if len(digits) > 7 or (len(digits) > 1 and digits[0] == "0"):
        return [_digits(digits)]
    number = int(digits)
    if 1100 <= number < 2100 and not 2000 <= number < 2010:
        return [_pair(*divmod(number, 100)), cardinal(number)]
    return [cardinal(number)]


def _times(hour: int, minute: int) -> list[str]:
    this, following = cardinal(hour % 12 or 12), cardinal(hour % 12 + 1)
    evening = 12 < hour < 24  # "7:30" may be followed by "pm", so it says nothing of the half of the day
    if minute == 0:
        return [
            f"{cardinal(hour)} o'clock",
            *([_pair(hour, 0), f"{this} o'clock", f"{this} p m"] if evening else [this]),
        ]
    readings = [_pair(hour, minute), _pair(hour, minute), _pair(hour % 12 or 12, minute) + " p m" * evening]
    if minute % 5 == 0:
        amount = min(minute, 60 - minute)
        words = {15: "quarter", 30: "half"}.get(amount) or cardinal(amount)
        readings.append(f"{words} past {this}" if minute <= 30 else f"{words} to {following}")
    return readings
