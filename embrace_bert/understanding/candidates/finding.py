"""The slots on which the tagger, the catalogue and the recogniser's hypotheses agree most."""

from collections.abc import Mapping, Sequence

from embrace_bert.understanding.candidates.hypotheses import best_of_hypotheses, is_complete
from embrace_bert.understanding.candidates.narrowing import narrowed
from embrace_bert.understanding.candidates.tagging import Retagger
from embrace_bert.understanding.knowledge import IntentFacts
from embrace_bert.understanding.readings import Reading
from embrace_bert.understanding.slots import FoundSlot, FreeSlot, UnresolvedSlot
from embrace_core.catalogue import Catalogue
from embrace_core.rows import Value


def is_own(slot: FoundSlot, facts: IntentFacts | None, catalogue: Catalogue) -> bool:
    return facts is None or facts.has_use_for(slot.name, catalogue)


def _to_the_point(
    slots: Sequence[FoundSlot], reading: Reading, facts: IntentFacts | None, catalogue: Catalogue
) -> list[FoundSlot]:
    """Without words that neither are a value nor have a use, and values in harmless remarks.

    Their roles still count.
    """
    if reading.roles is None and facts and facts.needs_a_slot:
        return list(slots)
    useful = [slot for slot in slots if not isinstance(slot, UnresolvedSlot) or is_own(slot, facts, catalogue)]
    return [slot for slot in useful if isinstance(slot, FreeSlot) or not reading.is_harmless(slot.place)]


def find_slots(
    reading: Reading, facts: IntentFacts | None, near: Mapping[str, Value], retagger: Retagger
) -> tuple[FoundSlot, ...]:
    resolver = retagger.resolver
    if not reading.tagged:
        return ()
    if not any(map(resolver.catalogue.of, retagger.slot_names)):
        return reading.tagged[0].slots
    first, others = retagger(reading.tagged[0], facts), reading.tagged[1:]
    slots = first.slots
    if others and not is_complete(first, facts.required_slots if facts else (), resolver):
        slots = best_of_hypotheses([first, *(retagger(tagged, facts) for tagged in others)], resolver)
    return narrowed(reading.text, _to_the_point(slots, reading, facts, resolver.catalogue), facts, near, resolver)
