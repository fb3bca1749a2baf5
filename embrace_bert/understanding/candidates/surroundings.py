"""An hour with no half of the day, or a day with no month, may get that from elsewhere in its sentence."""

from collections.abc import Collection, Sequence

from embrace_bert.understanding.candidates.expressions import MOMENT, Expressions, meet
from embrace_bert.understanding.slots import FoundSlot, Place, ResolvedSlot
from embrace_core.slot_values import Typed
from embrace_core.typed import values_of
from embrace_core.typed.edges import is_greeting
from embrace_core.typed.grammar.phrases import phrases_in
from embrace_core.typed.meanings.days import When
from embrace_core.typed.meanings.ranges import ends_of
from embrace_core.typed.meanings.shifts import at_moment


def with_surroundings(
    slot: FoundSlot, typed: Typed, meant: Collection[When], others: Sequence[FoundSlot], expressions: Expressions
) -> FoundSlot:
    """`meant` is what the slot's own expression says."""
    kind = typed.value_type
    if kind.category != MOMENT or not isinstance(slot, ResolvedSlot) or len(meant) != 1:
        return slot
    (when,) = meant
    lacks_half = when.clock is not None and when.clock.manner in ("loose", "formal") and when.part is None
    if not (lacks_half or (when.day and when.days_alone == When(day=when.day))):
        return slot
    found, is_sure = _as_an_end(slot, typed, when, expressions), True
    if found is None and lacks_half:
        found, is_sure = _with_a_part(slot, typed, when, others, expressions)
    value = found and typed.chosen(values_of([kind.own_part(found)], kind, expressions.setting(kind)))
    if value is None or value == slot.value:
        return slot
    return expressions.with_value(slot, value if is_sure else None, slot.place)


def _as_an_end(slot: FoundSlot, typed: Typed, when: When, expressions: Expressions) -> When | None:
    """Of "from 7 to 9 tonight", or of "from the 3rd to the 5th of June", where the other end says more."""
    kind = typed.value_type
    for phrase in expressions.around(slot.place, kind, "from_to")[:1]:
        times = phrase.meanings[0]
        own = [each.clock == when.clock if when.clock else each.day == when.day for each in times[:2]]
        ends = ends_of(times, expressions.setting(kind)) if own.count(True) == 1 else None
        other = times[own.index(False)] if ends else When()
        says_more = other.part or (other.clock and other.clock.manner == "fixed") if when.clock else other.month
        if ends and says_more and (end := ends[own.index(True)]):
            return at_moment(end, "fixed")
    return None


def _with_a_part(
    slot: FoundSlot, typed: Typed, when: When, others: Sequence[FoundSlot], expressions: Expressions
) -> tuple[When | None, bool]:
    """In "at 7 for two tonight". It surely belongs to the request if it is in a slot that is no other time of day."""
    kind, language = typed.value_type, expressions.language
    start, end = expressions.sentence_of(slot.place)
    text = expressions.text[start:end]
    for phrase in phrases_in(text, "part_of_day", language, expressions.setting(kind)):
        if not is_greeting(text, phrase.start, language):
            holders = [each for each in others if meet(each, Place(start + phrase.start, start + phrase.end))]
            is_sure = bool(holders) and all(expressions.type_of(each) != typed for each in holders)
            return when._replace(part=phrase.meanings[0].part), is_sure
    return None, True
