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


class Background(TypedDict):
    """`background.toml`: what a model should not act on, one sentence on each line.

    `requests` are for other assistants, and `talk` is for no assistant.
    """

    requests: list[str]
    talk: list[str]


class Mood(TypedDict):
    """A way to speak of something without asking for it, as in "is the lamp on?". Both are patterns.

    An intent declines a text in which `said` is found, unless the wider `shown` is found in one of its own rows.
    """

    said: str
    shown: str


class Words(TypedDict):
    name: str
    # The commonest small words. They tell the language, and none of them is enough to stand for a name.
    function_words: list[str]
    fillers: list[str]
    negations: list[str]
    # Patterns, on text in lower case with no marks but commas: for "do not do this", for "forget what I said", for
    # phrases whose negation forbids nothing, and for "all but this one". A slot stands as "0" in that text.
    prohibitions: list[str]
    withdrawals: list[str]
    harmless: list[str]
    exceptions: list[str]
    moods: dict[str, Mood]
    # What joins two requests, what may stand before a name, and what may stand before or after a request.
    conjunctions: list[str]
    determiners: list[str]
    courtesies: list[str]
    question_words: list[str]
    # What says that, of several things with one name, not just the nearest is meant.
    contrasts: list[str]
    # What may stand between a room and a thing that are written as one word.
    compound_links: list[str]
    # What Whisper writes when nobody speaks.
    silence: list[str]
    chatter: ChatterWords
    piper_voices: list[str]
    # Rules for `spelling.py`.
    spelling: str
    # Short forms, with the words that are said for them.
    abbreviations: dict[str, str]

    # For saying numbers: the mark before decimals and its word, the word for each sign, the ways to say a time, and
    # patterns for a written time and for what follows the digits of an ordinal.
    decimal_mark: str
    point: str
    signs: dict[str, str]
    clock: list[str]
    written_clock: str
    written_ordinal: str
    # Words that follow a number, with the ways in which they are written after its digits.
    written_after_numbers: dict[str, list[str]]
