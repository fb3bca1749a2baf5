"""A template may need to know the speaker's room, as for "turn on the lights", or may hold in some rooms alone."""

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.candidates.narrowing import names_of
from embrace_bert.understanding.checks.objection import Objection


def check(request: Candidates) -> Objection | None:
    if request.facts is None:
        return None
    sense, said = request.facts.sense, {slot.name for slot in request.slots}
    near = {key: names_of(key, value, request.resolver) for key, value in request.near.items()}
    needed = [*sense.near, *sense.from_near.values()]
    filled = {key for slot, key in sense.from_near.items() if slot in said}
    for key in needed:
        if key not in near and key not in filled:
            return Objection(
                "unresolved", request.everything, f'This needs the speaker\'s "{key}", which is not known.'
            )
    for key, names in near.items():
        if names.isdisjoint(sense.near.get(key) or names) or not names.isdisjoint(sense.excludes.get(key, ())):
            message = f'This does not hold where the "{key}" is "{request.near[key]}".'
            return Objection("unresolved", request.everything, message)
    return None
