"""Words that fit several entries equally well."""

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.candidates.resolver import MOST_ALTERNATIVES
from embrace_bert.understanding.checks.objection import Objection, quote
from embrace_bert.understanding.slots import UnresolvedSlot
from embrace_core.catalogue import Listed


def _told_apart(slot: UnresolvedSlot, request: Candidates) -> list[str]:
    """The entries by their names, or by their ids where the names are the same."""
    ids = [each["resolved"] for each in slot.alternatives]
    listed = request.resolver.catalogue.of(slot.name)
    names = [listed.by_id[key].names[0] for key in ids] if isinstance(listed, Listed) else ids
    return names if len(set(names)) == len(ids) else ids


def check(request: Candidates) -> Objection | None:
    for slot in request.slots:
        if isinstance(slot, UnresolvedSlot) and slot.alternatives:
            *others, last = _told_apart(slot, request)
            options = f"{', '.join(others)} or {last}"
            if len(slot.alternatives) == MOST_ALTERNATIVES:
                options = f"several, such as {options}"
            return Objection("unresolved", slot.place, f"{quote(request.text, slot.place)} could be {options}.")
    return None
