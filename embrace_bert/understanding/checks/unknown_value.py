"""Words that are near no entry of their list, or cannot be read as their type within its bounds."""

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.checks.objection import Objection, quote
from embrace_bert.understanding.slots import UnresolvedSlot


def check(request: Candidates) -> Objection | None:
    for slot in request.slots:
        if isinstance(slot, UnresolvedSlot) and not slot.alternatives and not slot.ruled_out:
            words, typed = quote(request.text, slot.place), request.resolver.catalogue.type_of(slot.name)
            if typed:
                wanted = f"{typed.type_name}, within {typed.bounds}" if typed.bounds else typed.type_name
                return Objection("unresolved", slot.place, f"{words} cannot be read as the type {wanted}.")
            return Objection("unresolved", slot.place, f'Nothing on the list for "{slot.name}" is called {words}.')
    return None
