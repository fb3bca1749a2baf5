"""Where an utterance may be cut into several commands."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, pairwise
from typing import NamedTuple

from embrace_bert.understanding.knowledge import IntentFacts
from perturbation_aug.languages import Language
from perturbation_aug.rows import Span

MOST_CUTS = 4


class Cut(NamedTuple):
    start: int
    end: int
    has_conjunction: bool


@cache
def _joints(language: Language) -> re.Pattern[str]:
    conjunctions = "|".join(map(re.escape, language.words["conjunctions"])) or "(?!)"
    return re.compile(rf"(?:[,;.] ?| )(?P<word>{conjunctions}),? |[,;.?!] |[，。；、]", re.IGNORECASE)


def find_cuts(text: str, slots: Sequence[Span], language: Language) -> list[Cut]:
    """At conjunctions and marks, but never inside a slot, unless that resolved to nothing."""
    whole = [slot for slot in slots if slot.get("resolved", "") is not None]
    return [
        Cut(*match.span(), bool(match["word"]))
        for match in _joints(language).finditer(text)
        if text[: match.start()].strip() and text[match.end() :].strip()
        if not any(slot["start"] < match.start() < slot["end"] - 1 for slot in whole)
    ]


def ways_to_cut(text: str, cuts: Sequence[Cut]) -> Iterator[list[tuple[int, int]]]:
    """The start and end of each part, for each choice of cuts. Those with the most parts come first."""
    cuts = sorted(sorted(cuts, key=lambda cut: not cut.has_conjunction)[:MOST_CUTS])
    for count in range(len(cuts), 0, -1):
        for chosen in combinations(cuts, count):
            yield list(zip([0, *(cut.end for cut in chosen)], [*(cut.start for cut in chosen), len(text)], strict=True))


def goes_on(text: str, slots: Sequence[Span], language: Language) -> bool:
    """Whether a conjunction stands before the first slot or after the last, where another request may be."""
    conjunctions = [cut for cut in find_cuts(text, slots, language) if cut.has_conjunction]
    return any(cut.end <= slots[0]["start"] or cut.start >= slots[-1]["end"] for cut in conjunctions)


def repeated(slots: Sequence[Span], facts: IntentFacts | None) -> list[str]:
    """The slots that occur twice or more, though they never do in this intent's training rows."""
    counts = Counter(slot["name"] for slot in slots)
    return [name for name, count in counts.items() if count > 1 and facts and facts.slots.get(name, 1) == 1]


def are_joined(text: str, left: Span, right: Span, language: Language) -> bool:
    """Whether nothing but a conjunction or a comma, with small words, stands between two slots."""
    gap = text[left["end"] : right["start"]]
    match = _joints(language).match(gap)
    return match is not None and set(re.findall(r"\w+", gap[match.end() :].lower())) <= set(
        language.words["determiners"]
    )


def one_for_each(text: str, slots: Sequence[Span], facts: IntentFacts, language: Language) -> list[list[Span]] | None:
    """The slots of each command in "turn off the lamp and the fan", or None where that reading is in doubt.

    The repeated slot must be what the intent acts on: "a latte with milk and cream" is not two lattes.
    """
    name, *others = repeated(slots, facts)
    items = [slot for slot in slots if slot["name"] == name]
    is_the_object = name in facts.lone_slots if facts.lone_slots else facts.required_slots == [name]
    if others or not is_the_object or not all("resolved" in slot for slot in items):
        return None
    if not all(are_joined(text, left, right, language) for left, right in pairwise(items)):
        return None
    if not any(cut.has_conjunction for cut in find_cuts(text[items[0]["start"] : items[-1]["end"]], (), language)):
        return None  # with commas alone, the second may correct the first
    return [[slot for slot in slots if slot["name"] != name or slot is item] for item in items]
