"""No words, or only such as "[Music]", which recognisers write for sounds."""

import re

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.checks.objection import Objection

LONGEST = 1000  # characters
_SOUND = re.compile(r"\[[^\]]*\]|\([^)]*\)|\*[^*]*\*")


def check(request: Candidates) -> Objection | None:
    if len(request.text) < LONGEST and not any(map(str.isalnum, _SOUND.sub("", request.text))):
        return Objection("out_of_scope", request.everything, "No words were said.")
    return None
