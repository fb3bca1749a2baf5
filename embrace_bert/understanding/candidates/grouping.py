"""A slot that occurs twice where the intent has it once: one value said twice, or a list of objects."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from embrace_bert.understanding.cuts import are_joined, has_conjunction
from embrace_bert.understanding.knowledge import IntentFacts
from embrace_bert.understanding.slots import FoundSlot, FreeSlot, ResolvedSlot, value_of
from embrace_core.catalogue import Catalogue
from embrace_core.languages import Language


def repeated(slots: Sequence[FoundSlot], facts: IntentFacts | None) -> dict[str, list[FoundSlot]]:
    """The slots that occur twice or more, though they never do in this intent's training rows."""
    counts = Counter(slot.name for slot in slots)
    names = [name for name, count in counts.items() if count > 1 and facts and facts.slots.get(name, 1) == 1]
    return {name: [slot for slot in slots if slot.name == name] for name in names}


def each_value_once(slots: Sequence[FoundSlot], facts: IntentFacts | None) -> tuple[FoundSlot, ...]:
    """In "the lamp is off, turn the lamp on" there is one lamp."""
    again = [
        later
        for group in repeated(slots, facts).values()
        for earlier, later in pairwise(group)
        if isinstance(later, ResolvedSlot) and later.value == value_of(earlier)
    ]
    return tuple(slot for slot in slots if slot not in again)


def listed_objects(
    text: str, slots: Sequence[FoundSlot], facts: IntentFacts | None, language: Language, trained: Catalogue
) -> tuple[FoundSlot, ...]:
    """The repeated slot must be what the intent acts on: "a latte with milk and cream" is not two lattes.

    The items of a list that was open in training always are, as the model learnt where one ends.
    """
    groups = repeated(slots, facts)
    if facts is None or len(groups) != 1:
        return ()
    ((name, items),) = groups.items()
    is_the_object = name in facts.lone_slots if facts.lone_slots else facts.required_slots == [name]
    if not trained.is_open(name) and (not is_the_object or any(isinstance(each, FreeSlot) for each in items)):
        return ()
    if not all(are_joined(text, left, right, language) for left, right in pairwise(items)):
        return ()
    # With commas alone, the second may correct the first.
    return tuple(items) if has_conjunction(text[items[0].start : items[-1].end], language) else ()
