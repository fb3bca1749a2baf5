"""What a language's `words.toml` holds."""

from typing import TypedDict


class ChatterWords(TypedDict):
    """Talk that asks for nothing. An aside is one of `asides`, or a subject with a predicate.

    A transition leads from an aside to the request, and a link from the request to an aside.
    """

    openers: list[str]
    subjects: list[str]
    predicates: list[str]
    asides: list[str]
    transitions: list[str]
    links: list[str]


class Words(TypedDict):
    name: str
    fillers: list[str]
    negations: list[str]
    chatter: ChatterWords
