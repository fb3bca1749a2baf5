"""Choose among the taggings of a recogniser's hypotheses, and mark the chosen one on its best guess."""

from collections.abc import Sequence

from embrace_bert.models.spans import tidy
from embrace_bert.understanding.candidates.tagging import Tagging
from embrace_bert.understanding.slots import Place, value_of
from embrace_core.alignment import carry_slots
from embrace_core.languages import Language
from embrace_core.utterance import Slot, Utterance

MOST_HYPOTHESES = 5
LOWER_RANK_COST = 1.0  # in nats. Tuned on the barista dev rows.


def _meaning(tagging: Tagging) -> list[tuple[str, object]]:
    return [(slot.name, value_of(slot)) for slot in tagging.slots]


def best_of_hypotheses(taggings: Sequence[Tagging], language: Language) -> Tagging:
    """The first is of the best guess. The result's slots are always spans of that."""
    first = taggings[0]
    for tagging in sorted(taggings, key=lambda each: (0 if each is first else LOWER_RANK_COST) - each.score):
        if _meaning(tagging) == _meaning(first):
            break
        spans = tuple(Slot(slot.name, slot.start, slot.end) for slot in tagging.slots)
        carried = carry_slots(Utterance(tagging.text, spans), first.text, language).slots
        # A slot of which the best guess shows no trace may be invented, and one that is missing may have been cut off.
        covers = all(any(start < slot.end and slot.start < end for _, start, end in carried) for slot in first.slots)
        if len(carried) == len(spans) and (covers or len(spans) >= len(first.slots)):
            places = [Place(*tidy(first.text, start, end) or (start, end)) for _, start, end in carried]
            slots = (slot.moved(place, first.text) for slot, place in zip(tagging.slots, places, strict=True))
            return Tagging(first.text, tuple(slots), tagging.score)
    return first
