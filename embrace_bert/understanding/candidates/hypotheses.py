"""What a recogniser's other hypotheses add to its best guess. They only help: what that has exactly stays."""

from collections import Counter
from collections.abc import Collection, Sequence

from embrace_bert.models.spans import tidy
from embrace_bert.understanding.candidates.resolver import Resolver
from embrace_bert.understanding.candidates.tagging import Tagging
from embrace_bert.understanding.slots import FoundSlot, FreeSlot, Place, ResolvedSlot, value_of
from embrace_core.alignment import carry_slots
from embrace_core.utterance import Slot, Utterance

MOST_HYPOTHESES = 10
LOWER_RANK_COST = 1.0  # in nats. Tuned on the barista dev rows.
RANK_SHARE = 0.6  # how likely a hypothesis is, beside the one before it. Tuned on the dev rows of barista and EVI.


def _meaning(tagging: Tagging) -> list[tuple[str, object]]:
    return [(slot.name, value_of(slot)) for slot in tagging.slots]


def _is_settled(slot: FoundSlot, resolver: Resolver) -> bool:
    """A typed value that could be read, or words that spell a whole name."""
    index = resolver.index_of(slot.name)
    return isinstance(slot, ResolvedSlot) and (index is None or slot.entry is None or index.has_name(slot.words))


def is_complete(first: Tagging, required: Collection[str], resolver: Resolver) -> bool:
    """Whether all that the tagger marked is exactly a value, and nothing is lacking. No hypothesis can add to that."""
    return (
        bool(first.slots)
        and [slot.place for slot in first.slots] == [slot.place for slot in first.marked]
        and all(_is_settled(slot, resolver) for slot in first.slots)
        and {slot.name for slot in first.slots}.issuperset(required)
    )


def _is_piece(slot: FoundSlot, first: Tagging, chosen: Sequence[FoundSlot]) -> bool:
    """As "milk" is in "on the milk", where the tagger marked more and another hypothesis has "almond milk"."""
    return all(
        any(each.place != slot.place and each.place.holds(slot.place) for each in slots)
        for slots in (first.marked, chosen)
    )


def best_of_hypotheses(taggings: Sequence[Tagging], resolver: Resolver) -> tuple[FoundSlot, ...]:
    """The first is of the best guess, and the slots are always spans of that."""
    first = taggings[0]
    ranked = sorted(taggings, key=lambda each: (0 if each is first else LOWER_RANK_COST) - each.score)
    carried = (first.slots if _meaning(each) == _meaning(first) else _carried(each, first, resolver) for each in ranked)
    chosen = next(slots for slots in carried if slots is not None)
    settled = [slot for slot in first.slots if _is_settled(slot, resolver) and not _is_piece(slot, first, chosen)]
    others = [slot for slot in chosen if not any(_overlap(slot, each) for each in settled)]
    pooled = (_pooled(slot, chosen, taggings, first.text, resolver) for slot in others)
    return tuple(sorted([*settled, *pooled], key=lambda slot: slot.start))


def _overlap(left: FoundSlot, right: FoundSlot) -> bool:
    return left.start < right.end and right.start < left.end


def _carried(tagging: Tagging, first: Tagging, resolver: Resolver) -> tuple[FoundSlot, ...] | None:
    """A slot of which the best guess shows no trace may be invented, and one that is missing may have been cut off."""
    spans = tuple(Slot(slot.name, slot.start, slot.end) for slot in tagging.slots)
    carried = carry_slots(Utterance(tagging.text, spans), first.text, resolver.language).slots
    if len(carried) != len(spans):
        return None
    places = [Place(*tidy(first.text, start, end) or (start, end)) for _, start, end in carried]
    slots = tuple(slot.moved(place, first.text) for slot, place in zip(tagging.slots, places, strict=True))
    covers = all(any(_overlap(slot, own) for slot in slots) for own in first.slots)
    return slots if covers or len(slots) >= len(first.slots) else None


def _pooled(
    slot: FoundSlot, chosen: Sequence[FoundSlot], taggings: Sequence[Tagging], text: str, resolver: Resolver
) -> FoundSlot:
    """A listed slot, looked up by its words in every hypothesis that has as many of its name."""
    if resolver.index_of(slot.name) is None or isinstance(slot, FreeSlot):
        return slot
    namesakes, heard = [each for each in chosen if each.name == slot.name], Counter[str]()
    for rank, tagging in enumerate(taggings):
        theirs = [each for each in tagging.slots if each.name == slot.name]
        if len(theirs) == len(namesakes):
            heard.update({theirs[namesakes.index(slot)].words: RANK_SHARE**rank})
    found = resolver.look_up(slot.name, tuple((words, share / heard.total()) for words, share in heard.items()))
    return found.as_slot(slot.name, text, slot.place, slot.score)
