"""A request without a slot that every example of its intent has."""

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.checks.objection import Objection


def check(request: Candidates) -> Objection | None:
    if (facts := request.facts) is None:
        return None
    # A slot that never goes with this intent does not stand in for one that does.
    found = {slot.name for slot in request.slots if slot.name in facts.slots}
    if missing := [name for name in facts.required_slots if name not in found]:
        wanted = " and ".join(f'"{name}"' for name in missing)
    elif facts.needs_a_slot and not found:
        wanted = " or ".join(f'"{name}"' for name in facts.lone_slots or facts.slots)
    elif len(found) < facts.least_slots:
        wanted = " or ".join(f'"{name}"' for name in facts.slots if name not in found)
    else:
        return None
    intent = request.reading.label or "a command"
    return Objection("unresolved", request.everything, f"Nothing was heard for {wanted}, which {intent} needs.")
