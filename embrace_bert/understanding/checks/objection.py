"""What a check gives when it is against acting."""

from typing import Literal, NamedTuple

from embrace_bert.understanding.slots import Place

LONGEST_QUOTE = 60

Declined = Literal["out_of_scope", "negated", "unsure", "unresolved"]


class Objection(NamedTuple):
    """`place` has the words that are at fault, and `message` is one sentence for the person who said them."""

    declined: Declined
    place: Place
    message: str


def quote(text: str, place: Place) -> str:
    words = " ".join(text[place.start : place.end].split())
    return f'"{words}"' if len(words) <= LONGEST_QUOTE else f'"{words[:LONGEST_QUOTE]}…"'
