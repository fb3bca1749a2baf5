"""A request that forbids, takes back or makes an exception to what it names. The user's data has the last word."""

import re
from typing import NamedTuple

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.checks.objection import Objection, quote
from embrace_bert.understanding.slots import Place
from embrace_bert.understanding.wording import Wording
from embrace_core.languages import Language

PROHIBITION, WITHDRAWAL, EXCEPTION, OTHER = "prohibition", "withdrawal", "exception", "other"
_EFFECTS = {
    PROHIBITION: "says not to do it",
    WITHDRAWAL: "takes the request back",
    EXCEPTION: "makes an exception, which no command can hold",
    OTHER: "may turn the request into its opposite",
}


class Negation(NamedTuple):
    kind: str
    place: Place


def find_negation(wording: Wording, language: Language) -> Negation | None:
    words = language.words
    wording = wording.hiding(words["harmless"])
    kinds = {WITHDRAWAL: words["withdrawals"], PROHIBITION: words["prohibitions"], EXCEPTION: words["exceptions"]}
    for kind, patterns in kinds.items():
        if place := wording.find(patterns):
            return Negation(kind, place)
    for word in re.finditer(r"[\w']+", wording.text):
        if language.negates(word[0]):
            return Negation(OTHER, wording.place_of(word))
    return None


def _is_usual(kind: str, request: Candidates) -> bool:
    """Whether the training rows show that such a negation is a way to ask for this intent."""
    facts = request.facts
    if kind == OTHER and request.knowledge.negation_is_common:  # as in complaints: "my card is not working"
        return True
    if facts is None:
        return False
    if kind == OTHER:
        return OTHER in facts.negations or PROHIBITION in facts.negations
    if kind not in facts.negations:
        return False
    # "Don't wake me" may be an example of cancelling an alarm, but "don't cancel the alarm" still forbids it.
    return kind == EXCEPTION or set(facts.plain_openers).isdisjoint(request.wording.content_words(request.language))


def check(request: Candidates) -> Objection | None:
    found = find_negation(request.wording, request.language)
    if found is None or _is_usual(found.kind, request):
        return None
    if found.kind == OTHER and request.reading.is_harmless(found.place):
        return None
    return Objection("negated", found.place, f"{quote(request.text, found.place)} {_EFFECTS[found.kind]}.")
