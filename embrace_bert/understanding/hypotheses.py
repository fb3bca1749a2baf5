"""Choose among the readings of a recogniser's hypotheses, and mark the chosen one on its best guess."""

from collections.abc import Sequence

from embrace_bert.models.spans import tidy
from embrace_bert.understanding.reading import Reading
from perturbation_aug.alignment import carry_slots
from perturbation_aug.languages import Language
from perturbation_aug.utterance import Slot, Utterance

MOST_HYPOTHESES = 5
LOWER_RANK_COST = 1.0  # in nats. Tuned on the barista dev rows.


def _meaning(reading: Reading) -> list[tuple[str, object]]:
    return [(slot["name"], slot.get("resolved")) for slot in reading.slots]


def best_reading(texts: Sequence[str], readings: Sequence[Reading], language: Language) -> Reading:
    """The first text is the best guess. The result's slots are always spans of that."""
    ranked = sorted(range(len(readings)), key=lambda at: (LOWER_RANK_COST if at else 0) - readings[at].score)
    for at in ranked:
        reading = readings[at]
        if _meaning(reading) == _meaning(readings[0]):
            break
        spans = tuple(Slot(slot["name"], slot["start"], slot["end"]) for slot in reading.slots)
        carried = carry_slots(Utterance(texts[at], spans), texts[0], language).slots
        # A slot of which the best guess shows no trace may be invented, and one that is missing may have been cut off.
        covers = all(
            any(start < slot["end"] and slot["start"] < end for _, start, end in carried) for slot in readings[0].slots
        )
        if len(carried) == len(spans) and (covers or len(spans) >= len(readings[0].slots)):
            places = [tidy(texts[0], start, end) or (start, end) for _, start, end in carried]
            slots = [
                slot | {"start": start, "end": end, "value": texts[0][start:end]}
                for slot, (start, end) in zip(reading.slots, places, strict=True)
            ]
            return reading._replace(slots=slots)
    return readings[0]
