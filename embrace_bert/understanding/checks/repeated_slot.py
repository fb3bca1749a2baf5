"""Two values where one is expected, and which are no list of things to act on."""

from itertools import pairwise

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.candidates.grouping import repeated
from embrace_bert.understanding.checks.objection import Objection, quote
from embrace_bert.understanding.cuts import are_joined
from embrace_bert.understanding.slots import FreeSlot, Place


def check(request: Candidates) -> Objection | None:
    if request.objects:
        return None
    text = request.text
    for name, slots in repeated(request.kept_slots, request.facts).items():
        for left, right in pairwise(slots):
            # With no values to check them against, two that are far apart may be a slip of the tagger.
            if not isinstance(left, FreeSlot) or are_joined(text, left, right, request.language):
                both = f"{quote(text, left.place)} and {quote(text, right.place)}"
                return Objection("unsure", Place(left.start, right.end), f'Both {both} were heard for "{name}".')
    return None
