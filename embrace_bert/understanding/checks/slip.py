"""A correction takes back a verb or a value. A time or a condition that came before it may still hold."""

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.checks.objection import Objection, quote

LASTING = ("time", "condition", "report", "question", "exception")


def check(request: Candidates) -> Objection | None:
    slip = request.slip
    if slip and (doubt := slip.doubt) and doubt.role in LASTING and doubt.log_odds > 0:
        message = f"{quote(slip.text, doubt.place)} came before the correction, and may still hold."
        return Objection("unsure", request.everything, message)
    return None
