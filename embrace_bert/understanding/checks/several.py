"""Several requests that are read as one. Acting on that one would do only a part of what was asked."""

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.checks.objection import Objection, quote
from embrace_bert.understanding.slots import Place

LIKELY = 0.5


def check(request: Candidates) -> Objection | None:
    if (request.reading.several or 0) < LIKELY:
        return None
    for cut in request.cuts:
        if cut.has_conjunction:
            rest = Place(cut.end, len(request.text))
            message = f"{quote(request.text, rest)} seems to be another request, and not all were understood."
            return Objection("unsure", rest, message)
    return None
