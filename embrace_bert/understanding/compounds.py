"""Some languages write a room and a thing as one word, such as "Küchenlicht". The model reads them apart."""

import re
from collections.abc import Iterator
from dataclasses import replace

from embrace_bert.understanding.candidates.forms import letters_of
from embrace_bert.understanding.candidates.resolver import Resolver
from embrace_bert.understanding.part import Part
from embrace_bert.understanding.slots import Place

SHORTEST_HALF, LONGEST_WORD = 3, 60


def with_compounds_apart(part: Part, resolver: Resolver) -> Part:
    """A word that is a name by itself stays whole."""
    if not resolver.language.words["compound_links"]:
        return part
    rooms = {name for slot in resolver.indexes for name in resolver.catalogue.narrowers_of(slot)}
    pieces = []
    for piece in part.pieces:
        start = piece.start
        for word in re.compile(r"[^\W\d][\w-]*").finditer(part.utterance, *piece) if rooms else ():
            if joint := max(_joints(word[0], rooms, resolver), default=None):
                pieces.append(Place(start, word.start() + joint.start))
                start = word.start() + joint.end
        pieces.append(Place(start, piece.end))
    return replace(part, pieces=tuple(pieces))


def _joints(word: str, rooms: set[str], resolver: Resolver) -> Iterator[Place]:
    """The letters between a room's name and the rest. Of "s" and none, the one that leaves a known name counts."""
    language, indexes = resolver.language, resolver.indexes

    def is_name(text: str, slots: set[str] | None = None) -> bool:
        return any(letters_of(text, language) in indexes[slot].whole_names for slot in slots or indexes)

    if len(word) > LONGEST_WORD or is_name(word):
        return
    links = [link + hyphen for link in language.words["compound_links"] for hyphen in ("", "-")]
    for end in range(SHORTEST_HALF, len(word) - SHORTEST_HALF + 1):
        if word[end - 1] != "-" and is_name(word[:end], rooms):
            rests = [end + len(link) for link in links if word.startswith(link, end)]
            rests = [at for at in rests if len(word) - at >= SHORTEST_HALF and word[at] != "-"]
            if rests:
                yield Place(end, max(rests, key=lambda at: (is_name(word[at:]), _commonness(word[at:], resolver), at)))


def _commonness(word: str, resolver: Resolver) -> float:
    return resolver.language.log_probability(word.lower()) if resolver.language.has_lexicon else 0.0
