"""A request without a slot that every example of its intent has."""

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.checks.objection import Objection


def check(request: Candidates) -> Objection | None:
    missing, needs_all = request.facts.lacking(slot.name for slot in request.slots) if request.facts else ([], False)
    if not missing:
        return None
    wanted = (" and " if needs_all else " or ").join(f'"{name}"' for name in missing)
    intent = request.reading.label or "a command"
    return Objection("unresolved", request.everything, f"No value was found for {wanted}, which {intent} needs.")
