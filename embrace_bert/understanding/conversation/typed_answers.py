"""A typed value that is all of an answer. Knowing what was asked for, more can be read than in a sentence."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from embrace_bert.understanding.candidates.resolver import Resolver
from embrace_bert.understanding.conversation.replies import hesitations
from embrace_bert.understanding.slots import FoundSlot, Place, ResolvedSlot, UnresolvedSlot
from embrace_core.rows import Resolved
from embrace_core.typed import read_typed
from embrace_core.typed.edges import is_marker

# How likely a hypothesis's value is, beside that of the one before. Chosen on the dev rows of EVI.
RANK_SHARE = 0.4
DATES, DAYS_IN_A_MONTH = ("date", "past_date"), range(1, 32)


class _Read(NamedTuple):
    """`value` is None where it is out of bounds."""

    place: Place
    words: str
    value: Resolved


def _ways_to_write(words: str, name: str, resolver: Resolver) -> Iterator[str]:
    """As said; without an "um" inside; and for a date, its digits however they were grouped, or a bare day."""
    language, typed = resolver.language, resolver.catalogue.type_of(name)
    yield words
    sounds = [each for each in hesitations(language) if not is_marker(each, "zero", language)]
    fluent = " ".join(each for each in words.split() if each.strip(",.").lower() not in sounds)
    yield fluent
    if typed and typed.type_name in DATES and isinstance(digits := read_typed(fluent, "digits", language), str):
        if found := re.fullmatch(r"(\d\d)(\d\d)(\d\d|(?:19|20)\d\d)", digits):
            yield "/".join(found.groups())
        elif len(digits) <= 2 and int(digits) in DAYS_IN_A_MONTH:
            yield language.numbers.ordinal(int(digits))


def _read(name: str, text: str, cores: Sequence[Place], resolver: Resolver, now: datetime) -> _Read | None:
    """The longest stretch that is a value, without words that add nothing to it."""
    found: _Read | None = None
    for place in cores:
        ways = _ways_to_write(text[place.start : place.end], name, resolver)
        read = ((words, resolver.resolve(name, words, now)) for words in ways)
        words, first = next(((words, each) for words, each in read if each.unbounded is not None), ("", None))
        if first and (found is None or first.value == found.value):
            found = _Read(place, words, first.value)
    return found


def typed_answer(
    name: str, heard: Sequence[tuple[str, Sequence[Place]]], resolver: Resolver, now: datetime, needs_year: bool
) -> FoundSlot | None:
    """The value on which the hypotheses agree most. `heard` has each one's text, with the stretches to try."""
    reads = [_read(name, text, cores, resolver, now) for text, cores in heard]
    votes = [
        (each, RANK_SHARE**rank)
        for rank, each in enumerate(reads)
        if each and each.value is not None
        if not (needs_year and resolver.lacks_year(name, each.words, each.value, now))
    ]
    own, (text, cores) = reads[0], heard[0]
    if not cores or not (votes or own):
        return None
    place = own.place if own else cores[-1]
    found = (name, *place, text[place.start : place.end])
    shares = [sum(weight for other, weight in votes if other.value == each.value) for each, _ in votes]
    value = votes[shares.index(max(shares))][0].value if votes else own and own.value
    if value is None:
        return UnresolvedSlot(*found, 1.0)
    return ResolvedSlot(*found, max(shares) / sum(weight for _, weight in votes) if votes else 1.0, value)
