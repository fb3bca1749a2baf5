"""Amounts, which are exact fractions. `figures` is a string of digits, with any zeros before it."""

from fractions import Fraction

MOST_DIGITS = 15
MILLION = 10**6


def as_number(amount: Fraction) -> float:
    return int(amount) if amount.denominator == 1 else float(amount)


def whole(figures: str | int) -> Fraction | None:
    return Fraction(int(figures)) if len(str(figures)) <= MOST_DIGITS else None


def within(figures: str | int, low: int, high: int) -> int | None:
    return int(figures) if low <= int(figures) <= high and len(str(figures)) <= max(len(str(high)), 2) else None


def of_length(figures: str, *lengths: int) -> str | None:
    return figures if len(figures) in lengths else None


def joined(*pieces: str | int) -> str:
    return "".join(map(str, pieces))


def share(above: str | int, below: str | int) -> Fraction | None:
    """Less than one, so "twenty fifth" is not twenty fifths."""
    return Fraction(int(above), int(below)) if 0 < int(above) < int(below) <= 1000 else None


def ratio(above: str, below: str) -> Fraction | None:
    return Fraction(int(above), int(below)) if max(len(above), len(below)) <= 3 and int(below) else None


def if_whole(amount: Fraction) -> Fraction | None:
    return amount if amount.denominator == 1 else None


def less_than_one(amount: Fraction) -> Fraction | None:
    return amount if 0 < amount < 1 else None


def and_share(amount: Fraction, part: Fraction) -> Fraction | None:
    """ "Two million and a half" is half a million more. After thousands, it could be either."""
    if amount.denominator > 1 or part >= 1:
        return None
    unit = next((scale for scale in (1000 * MILLION, MILLION, 1000) if amount and amount % scale == 0), 1)
    return None if unit == 1000 else amount + unit * part


def with_decimals(figures: str, decimals: str) -> Fraction | None:
    """In "two point five million", the decimals are not "five million"."""
    is_round = decimals.endswith("00") and decimals[0] != "0"
    return None if is_round or max(len(figures), len(decimals)) > MOST_DIGITS else Fraction(f"{figures}.{decimals}")


def times(count: Fraction | int, scale: int) -> Fraction | None:
    return Fraction(count * scale) if 0 < count < max(min(scale, 10_000), 100) else None


def from_one_hundred(figures: str) -> Fraction | None:
    """What may follow "a": "a hundred and five", and not "a two hundred"."""
    return whole(figures) if figures[0] == "1" and len(figures) in (3, 4, 7, 10) else None


def added(large: Fraction | int, rest: Fraction | int) -> Fraction | None:
    """ "3 million 500 thousand": the rest fits into the zeros."""
    zeros = len(str(large)) - len(str(large).rstrip("0"))
    return Fraction(large + rest) if large.denominator == 1 and zeros >= 2 and 1 <= rest < 10**zeros else None


def tens_and_units(tens: int, units: int) -> int | None:
    return tens + units if tens % 10 == 0 and units < (10 if tens % 100 else 100) else None


def negative(amount: Fraction) -> Fraction:
    return -amount
