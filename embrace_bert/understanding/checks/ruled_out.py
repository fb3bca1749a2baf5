"""An entry of a kind that the intent does not take, or one that is not where it was said to be."""

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.checks.objection import Objection, quote
from embrace_bert.understanding.slots import UnresolvedSlot


def check(request: Candidates) -> Objection | None:
    for slot in request.slots:
        if isinstance(slot, UnresolvedSlot) and slot.ruled_out:
            (entry, condition), words = slot.ruled_out, quote(request.text, slot.place)
            if condition.said:
                return Objection(
                    "unresolved", slot.place, f'Nothing that is called {words} goes with "{condition.said}".'
                )
            value, intent = condition.value_in(entry), request.reading.label or "this model"
            message = f'{words} has the {condition.names[0]} "{value}", which this request for {intent} does not take.'
            return Objection("unresolved", slot.place, message)
    return None
