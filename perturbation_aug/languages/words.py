"""What a language's `words.toml` holds."""

from typing import NotRequired, TypedDict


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
    # For saying numbers: the mark before decimals, and the word for each sign.
    decimal_mark: str
    signs: dict[str, str]
    # Short forms, with the words that are said for them.
    abbreviations: dict[str, str]
    # The commonest small words. They tell the language, and none of them is enough to stand for a name.
    function_words: list[str]
    # For each type of value, and for "all": the phrases that stand for some symbols of `typed/`. "" means nothing.
    symbols: dict[str, dict[str, list[str]]]
    # Patterns that cut compounds before the symbols are looked up.
    splits: NotRequired[dict[str, str]]
    # For each type, values for a tagger to learn from. {n} is a small number, {h} an hour, {m} a minute, {d} a digit.
    examples: dict[str, list[str]]


NO_WORDS: Words = {
    "name": "",
    "fillers": [],
    "negations": [],
    "chatter": {"openers": [], "subjects": [], "predicates": [], "asides": [], "transitions": [], "links": []},
    "decimal_mark": ".",
    "signs": {},
    "abbreviations": {},
    "function_words": [],
    "symbols": {},
    "examples": {},
}
