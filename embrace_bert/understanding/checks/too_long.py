"""What the model did not read may take the request back, or ask for more."""

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.checks.objection import Objection


def check(request: Candidates) -> Objection | None:
    if request.reading.truncated:
        return Objection("unsure", request.everything, "This is longer than the model reads.")
    return None
