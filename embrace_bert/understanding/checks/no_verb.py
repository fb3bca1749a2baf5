"""A bare value is no request, and a later part that opens with its object must say what to do: "… and the fan on"."""

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.checks.objection import Objection, quote
from embrace_bert.understanding.slots import ResolvedSlot
from embrace_bert.understanding.wording import SLOT


def _opens_with_object(request: Candidates) -> bool:
    first_word = request.text.lower().partition(" ")[0]
    return first_word in request.language.words["determiners"] or any(slot.start == 0 for slot in request.slots)


def _is_a_bare_value(request: Candidates) -> bool:
    small = (SLOT, *request.language.words["determiners"], *request.language.words["conjunctions"])
    is_bare = len(request.slots) == 1 and set(request.wording.text.replace(",", "").split()).issubset(small)
    return is_bare and bool(request.facts and request.facts.needs_a_verb)


def check(request: Candidates) -> Objection | None:
    part = request.part
    if part.lead:  # "turn" alone, from "turn the lamp off", does not say which way
        is_unclear = request.lacks_deciding_word or any(slot.start < len(part.lead) for slot in request.slots)
    elif part.place.start > 0 and _opens_with_object(request) and not request.has_deciding_word:
        # An intent with no such words may show in its values, as in "the lamp to 20 percent".
        is_unclear = request.lacks_deciding_word or sum(isinstance(slot, ResolvedSlot) for slot in request.slots) < 2
    else:
        is_unclear = _is_a_bare_value(request)
    if is_unclear:
        words = quote(part.utterance, part.place)
        return Objection("unsure", request.everything, f"It is not clear what to do with {words}.")
    return None
