"""Amounts of money."""

from fractions import Fraction
from typing import NamedTuple

from embrace_core.typed.regions import CURRENCIES
from embrace_core.typed.setting import Setting

UNNAMED, AMBIGUOUS = "", "?"


class Price(NamedTuple):
    """`currency` is a code of ISO 4217, `UNNAMED`, or `AMBIGUOUS` for such as "pesos" with no region."""

    amount: Fraction
    currency: str


def price(amount: Fraction | int, currency: str = UNNAMED) -> Price:
    return Price(Fraction(amount), currency)


def local(setting: Setting, codes: str, elsewhere: str = AMBIGUOUS) -> str:
    """The region's own currency, if it is one of `codes`, which all go by one name."""
    own = CURRENCIES.get(setting.region)
    return own if own and own in codes.split() else elsewhere


def in_cents(count: Fraction, currency: str) -> Price:
    return Price(count / 100, currency)


def with_cents(given: Price, count: int) -> Price | None:
    return given._replace(amount=given.amount + Fraction(count, 100)) if given.amount.denominator == 1 else None


def named_again(given: Price, currency: str) -> Price | None:
    """ "$5 CAD": the later name says more."""
    return given._replace(currency=currency) if currency[-1] == given.currency[-1] or given.currency == "?" else None


def owed(given: Price) -> Price:
    return given._replace(amount=-given.amount)


def amount_of(given: Price) -> Fraction:
    return given.amount
