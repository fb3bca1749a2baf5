"""Step 1: what the speaker took back, and the ways in which the rest may be cut into requests.

Whether to cut at all, and where a name must stay whole, shows in the model's reading of the whole utterance.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.candidates.grouping import repeated
from embrace_bert.understanding.compounds import with_compounds_apart
from embrace_bert.understanding.corrections import as_meant, signs_of
from embrace_bert.understanding.cuts import Cut, between, find_cuts
from embrace_bert.understanding.part import Part
from embrace_bert.understanding.slots import FoundSlot, FreeSlot, Place

MOST_CUTS = 4
# From what probability of several requests a cut is tried at a conjunction or a sentence's end, and at a comma.
CUT_AT_JOINT, CUT_AT_COMMA = 0.1, 0.5

Way = tuple[Part, ...]


@dataclass(frozen=True)
class Parts:
    """`meant` is the whole, without what the speaker took back. The ways with the most parts come first.

    `familiar` has some parts' texts with names that the model knows, and without remarks.
    """

    whole: Candidates
    meant: Part
    ways: tuple[Way, ...]
    familiar: Mapping[Part, str]

    @property
    def is_corrected(self) -> bool:
        return self.meant != self.whole.part

    @property
    def distinct(self) -> list[Part]:
        corrected = [self.meant] if self.is_corrected else []
        return list(dict.fromkeys([*corrected, *(part for way in self.ways for part in way)]))

    @property
    def texts(self) -> list[str]:
        """What the model has yet to read."""
        slips = [part.slip for part in self.distinct if part.slip]
        return [*(part.text for part in (*self.distinct, *slips)), *self.familiar.values()]


def meant_part(whole: Candidates) -> Part:
    return with_compounds_apart(as_meant(whole, whole.everything), whole.resolver)


def ways_to_cut(whole: Candidates) -> tuple[Way, ...]:
    if whole.reading.truncated:
        return ()
    signs = signs_of(whole)
    cuts = [cut for cut in whole.cuts if not any(cut.start <= sign.end and sign.start <= cut.end for sign in signs)]
    if not cuts:
        return ()
    several = CUT_AT_JOINT if whole.reading.several is None else whole.reading.several
    if not signs and repeated(whole.kept_slots, whole.facts):
        several = max(several, CUT_AT_JOINT)
    likely = [cut for cut in cuts if several >= (CUT_AT_COMMA if _is_a_comma(whole, cut) else CUT_AT_JOINT)]
    tried = sorted(sorted(likely, key=lambda cut: not cut.has_conjunction)[:MOST_CUTS])
    choices = (chosen for count in range(len(tried), 0, -1) for chosen in combinations(tried, count))
    return tuple(tuple(_part(whole, place) for place in between(whole.text, chosen)) for chosen in choices)


def _is_a_comma(whole: Candidates, cut: Cut) -> bool:
    return not cut.has_conjunction and whole.text[cut.start] not in ".?!。"


def _part(whole: Candidates, place: Place) -> Part:
    lead = borrowed_verb(whole, place) if _is_only_an_object(whole, place) else ""
    return with_compounds_apart(as_meant(whole, place, lead), whole.resolver)


def borrowed_verb(whole: Candidates, place: Place) -> str:
    """The words that open the nearest request before: "turn on", in "turn on the lamp there and the fan"."""
    pieces = between(whole.text, find_cuts(whole.text, whole.slots, whole.language))
    earlier = [piece for piece in pieces if piece.end <= place.start and not _is_only_an_object(whole, piece)]
    if not earlier or not (slots := _slots_in(whole, earlier[-1])):
        return ""
    opening = whole.text[earlier[-1].start : slots[0].start].split()
    return "".join(f"{word} " for word in opening if word.lower() not in whole.language.words["determiners"])


def _is_only_an_object(whole: Candidates, place: Place) -> bool:
    """Whether it opens with one of the user's values, and has no word that tells an intent."""
    slots, language = _slots_in(whole, place), whole.language
    if not slots or isinstance(slots[0], FreeSlot):
        return False
    if not set(whole.text[place.start : slots[0].start].lower().split()) <= set(language.words["determiners"]):
        return False
    return whole.knowledge.deciding_words.isdisjoint(language.say(whole.text[slots[0].end : place.end]).split())


def _slots_in(whole: Candidates, place: Place) -> list[FoundSlot]:
    return [slot for slot in whole.slots if place.start <= slot.start and slot.end <= place.end]
