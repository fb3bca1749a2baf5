"""The joints of an utterance: conjunctions and marks, at which one request may end and the next begin."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from embrace_bert.understanding.slots import FoundSlot, Place, UnresolvedSlot
from embrace_core.languages import Language


class Cut(NamedTuple):
    start: int
    end: int
    has_conjunction: bool


@cache
def _joints(language: Language) -> re.Pattern[str]:
    conjunctions = "|".join(map(re.escape, language.words["conjunctions"])) or "(?!)"
    return re.compile(rf"(?:[,;.] ?| )(?P<word>{conjunctions}),? |[,;.?!] |[，。；、]", re.IGNORECASE)


def find_cuts(text: str, slots: Sequence[FoundSlot], language: Language) -> list[Cut]:
    """Never inside a slot, unless that resolved to nothing."""
    whole = [slot for slot in slots if not isinstance(slot, UnresolvedSlot)]
    return [
        Cut(*match.span(), bool(match["word"]))
        for match in _joints(language).finditer(text)
        if text[: match.start()].strip() and text[match.end() :].strip()
        if not any(slot.start < match.start() < slot.end - 1 for slot in whole)
    ]


def between(text: str, cuts: Sequence[Cut]) -> Iterator[Place]:
    return map(Place, [0, *(cut.end for cut in cuts)], [*(cut.start for cut in cuts), len(text)])


def has_conjunction(text: str, language: Language) -> bool:
    return any(cut.has_conjunction for cut in find_cuts(text, (), language))


def are_joined(text: str, left: FoundSlot, right: FoundSlot, language: Language) -> bool:
    """Whether nothing but a conjunction or a comma, with determiners, stands between two slots."""
    gap = text[left.end : right.start]
    joint = _joints(language).match(gap)
    if joint is None:
        return False
    return set(re.findall(r"\w+", gap[joint.end() :].lower())) <= set(language.words["determiners"])
