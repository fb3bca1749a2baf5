"""A date with no year, where every example has one. "The 13th of May" is no date of birth."""

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.checks.objection import Objection, quote


def check(request: Candidates) -> Objection | None:
    for slot in request.slots:
        if request.lacks_year(slot):
            return Objection("unresolved", slot.place, f"{quote(request.text, slot.place)} lacks its year.")
    return None
