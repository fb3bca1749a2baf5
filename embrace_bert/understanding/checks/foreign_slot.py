"""One of the user's values for which the intent has no use, as in "turn on the fan for ten minutes"."""

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.checks.objection import Objection, quote
from embrace_bert.understanding.slots import ResolvedSlot


def check(request: Candidates) -> Objection | None:
    facts, catalogue = request.facts, request.resolver.catalogue
    narrowing = {name for slot in request.names for name in catalogue.narrowers_of(slot.name)}
    for slot in request.slots:
        is_foreign = facts and facts.needs_a_slot and slot.name not in facts.slots and slot.name not in narrowing
        if is_foreign and isinstance(slot, ResolvedSlot):
            words, intent = quote(request.text, slot.place), request.reading.label
            return Objection("unsure", slot.place, f'{words} is a value of "{slot.name}", which {intent} never has.')
    return None
