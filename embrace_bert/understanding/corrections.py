"""What the speaker meant, after "no" or "I mean". The model marks such signs, and a slot shows what they replace."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from embrace_bert.models.spans import tidy
from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.part import Part
from embrace_bert.understanding.slots import FoundSlot, Place
from embrace_core.roles import CORRECTION, TAKEN_BACK


def signs_of(whole: Candidates) -> list[Place]:
    roles = whole.reading.roles
    return roles.stretches(CORRECTION) if roles and not whole.reading.truncated else []


def as_meant(whole: Candidates, place: Place, lead: str = "") -> Part:
    """What cannot be mended stays, and the model will doubt it. So does a correction that is corrected again."""
    signs = [sign for sign in signs_of(whole) if place.start < sign.start and sign.end < place.end]
    as_said = Part(whole.text, (place,), lead)
    if not signs or not all(_is_a_pause(whole, left, right) for left, right in pairwise(signs)):
        return as_said
    before, repair = Place(place.start, signs[0].start), Place(signs[-1].end, place.end)
    if _goes_on(whole, before, repair):
        return as_said
    mended = (mend(whole, before, repair) for mend in (_with_new_value, _with_new_word, _begun_again))
    pieces = next(filter(None, mended), ())
    tidied = tuple(Place(*span) for each in pieces if (span := tidy(whole.text, *each)))
    if not tidied or not tidy(whole.text, *repair):
        return as_said
    return Part(whole.text, tidied, lead, Part(whole.text, (before,), lead))


def _is_a_pause(whole: Candidates, left: Place, right: Place) -> bool:
    """Whether only such as "um" stands between two signs."""
    between = _words(whole.text, Place(left.end, right.start))
    return all(whole.reading.is_harmless(Place(*word.span())) for word in between)


def _words(text: str, place: Place) -> list[re.Match[str]]:
    return list(re.compile(r"[\w'’%]+").finditer(text, *place))


def _opening_value(whole: Candidates, repair: Place) -> FoundSlot | None:
    small = whole.language.words["function_words"]
    new = next((slot for slot in whole.slots if repair.holds(slot.place)), None)
    opening = _words(whole.text, Place(repair.start, new.start)) if new else []
    return new if all(word[0].lower() in small for word in opening) else None


def _goes_on(whole: Candidates, before: Place, repair: Place) -> bool:
    """As in "unlock the door, wait, the gate is open": new words follow the value, so it is no mere replacement."""
    if (value := _opening_value(whole, repair)) is None:
        return False
    said, after = {word[0].lower() for word in _words(whole.text, before)}, Place(value.end, repair.end)
    places = [Place(*word.span()) for word in _words(whole.text, after) if word[0].lower() not in said]
    new = [place for place in places if not any(slot.place.holds(place) for slot in whole.slots)]
    return sum(not whole.reading.is_harmless(place) for place in new) > 1


def _with_new_value(whole: Candidates, before: Place, repair: Place) -> Sequence[Place]:
    """ "Turn the lamp on, I mean the fan" is "turn the fan on"."""
    text, new = whole.text, _opening_value(whole, repair)
    if new is None:
        return ()
    old = _replaced(whole, before, new)
    if old is None or text[old.start : old.end].lower() == new.words.lower():
        return ()
    between, after = Place(old.end, before.end), Place(new.end, repair.end)
    said_again = {word[0].lower() for word in _words(text, after)}
    is_repeated = any(word[0].lower() in said_again for word in _words(text, between)[:1])
    return [Place(before.start, old.start), new.place, *([] if is_repeated else [between]), after]


def _replaced(whole: Candidates, before: Place, new: FoundSlot) -> Place | None:
    """The last value of the same slot. A number takes the place of a number alone, so "ten minutes" keeps its unit."""
    text, is_number = whole.text, lambda word: whole.language.is_number(word[0].lower())
    new_words = _words(text, new.place)
    old = [slot.place for slot in whole.slots if slot.name == new.name and before.holds(slot.place)][-1:]
    if old and all(map(is_number, new_words)):
        numbers = [word for word in _words(text, old[0]) if is_number(word)]
        old = [Place(numbers[0].start(), numbers[-1].end())] if numbers else old
    if not old and any(map(is_number, new_words[:1])):  # "for ten, no, fifteen minutes"
        old = [Place(*word.span()) for word in _words(text, before)[-1:] if is_number(word)]
    return old[0] if old else None


def _with_new_word(whole: Candidates, before: Place, repair: Place) -> Sequence[Place]:
    """A bare number takes the place of the last number, and a word that tells an intent that of the last such word."""
    new = [word[0].lower() for word in _words(whole.text, repair)]
    kinds = (whole.language.is_number, whole.knowledge.deciding_words.__contains__)
    is_of_kind = next((kind for kind in kinds if new and all(map(kind, new))), None)
    if is_of_kind is None:
        return ()
    runs = groupby(_words(whole.text, before), lambda word: is_of_kind(word[0].lower()))
    like = [list(run) for is_like, run in runs if is_like]
    return [Place(before.start, like[-1][0].start()), repair, Place(like[-1][-1].end(), before.end)] if like else ()


def _begun_again(whole: Candidates, before: Place, repair: Place) -> Sequence[Place]:
    """ "Turn on, no, turn off the lamp": without the words before the sign that the model finds taken back.

    Where it finds none, they begin at the word that the speaker says again.
    """
    stretches = whole.reading.roles.stretches(TAKEN_BACK, CORRECTION) if whole.reading.roles else []
    again = [word[0].lower() for word in _words(whole.text, repair)[:1]]
    repeats = [Place(*word.span()) for word in _words(whole.text, before) if word[0].lower() in again]
    marked = [each for each in stretches if each.start < before.end < each.end]
    if not (marked or repeats):
        return ()
    taken_back = min([*marked, *repeats[-1:]])
    start = min([taken_back.start, *(slot.start for slot in whole.slots if slot.start < taken_back.start < slot.end)])
    return [Place(before.start, max(start, before.start)), repair]
