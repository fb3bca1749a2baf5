"""Words that fit several entries equally well."""

from collections.abc import Sequence

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.candidates.resolution import MOST_ALTERNATIVES
from embrace_bert.understanding.checks.objection import Objection, quote
from embrace_bert.understanding.slots import UnresolvedSlot
from embrace_core.slot_values import Entry


def _told_apart(entries: Sequence[Entry]) -> list[str]:
    """By their names, or else with the attributes in which they differ, or else by their ids."""
    shared = set.intersection(*(set(entry.attributes) for entry in entries))
    own = [", ".join(value for name, value in entry.attributes if (name, value) not in shared) for entry in entries]
    names = [entry.names[0] for entry in entries]
    described = [f"{name} ({more})" if more else name for name, more in zip(names, own, strict=True)]
    return next((each for each in (names, described) if len(set(each)) == len(each)), [each.id for each in entries])


def check(request: Candidates) -> Objection | None:
    for slot in request.slots:
        if isinstance(slot, UnresolvedSlot) and slot.alternatives:
            *others, last = _told_apart(slot.tied)
            options = f"{', '.join(others)} or {last}"
            if len(slot.alternatives) == MOST_ALTERNATIVES:
                options = f"several, such as {options}"
            return Objection("unresolved", slot.place, f"{quote(request.text, slot.place)} could be {options}.")
    return None
