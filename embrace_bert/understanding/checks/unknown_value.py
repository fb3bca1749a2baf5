"""Words that are near no entry of their list, or cannot be read as their type."""

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.checks.objection import Objection, quote
from embrace_bert.understanding.slots import UnresolvedSlot
from embrace_core.catalogue import Typed


def check(request: Candidates) -> Objection | None:
    for slot in request.slots:
        if isinstance(slot, UnresolvedSlot) and not slot.alternatives:
            words, values = quote(request.text, slot.place), request.resolver.catalogue.of(slot.name)
            if isinstance(values, Typed):
                return Objection("unresolved", slot.place, f"{words} cannot be read as the type {values.type_name}.")
            return Objection("unresolved", slot.place, f'Nothing on the list for "{slot.name}" is called {words}.')
    return None
