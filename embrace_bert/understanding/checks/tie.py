"""Words that fit several entries equally well."""

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.candidates.naming import told_apart
from embrace_bert.understanding.candidates.resolution import MOST_ALTERNATIVES
from embrace_bert.understanding.checks.objection import Objection, quote
from embrace_bert.understanding.slots import UnresolvedSlot


def check(request: Candidates) -> Objection | None:
    for slot in request.slots:
        if isinstance(slot, UnresolvedSlot) and slot.alternatives:
            *others, last = told_apart(slot.tied)
            options = f"{', '.join(others)} or {last}"
            if len(slot.alternatives) == MOST_ALTERNATIVES:
                options = f"several, such as {options}"
            return Objection("unresolved", slot.place, f"{quote(request.text, slot.place)} could be {options}.")
    return None
