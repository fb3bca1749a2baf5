"""Which entry of a list was meant, if any, from the forms that are near to what was heard."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from embrace_bert.understanding.candidates.lists import SHORTLIST, Match, NameIndex
from embrace_bert.understanding.slots import FoundSlot, FreeSlot, Heard, Place, ResolvedSlot, RuledOut, UnresolvedSlot
from embrace_core.languages import Language
from embrace_core.rows import Alternative, Resolved
from embrace_core.senses import Condition
from embrace_core.slot_values import Entry, Listed

RECENT_WORDS = 2000
MOST_ALTERNATIVES = 5
TIE, CLOSE = 0.6, 0.05  # as shares of the likeliest entry's probability
# Of its odds, what an entry keeps that only sounds near to a hypothesis: with several, one mostly has the true name.
NEAR_AMONG_SEVERAL = 0.4
NONE_OF_AN_OPEN_LIST = 50  # its odds, where they are 1 for another list: most of what is said there is not on it
NEGLIGIBLE = -7.0  # log odds
# How much words speak for being a slot at all: in nats, beside the tagger's log probabilities. Tuned on the barista
# dev rows. A name counts by its length, from the similarity on that chance alone reaches in such a list.
EVIDENCE_PER_PHONE = 1.1
PHONES_PER_JOIN = 5  # what a further word of one name is worth, so that "garage heater" beats "garage" and "heater"
CHANCE, CHANCE_PER_LOG_ENTRY, CHANCE_FOR_SHORT = 0.47, 0.033, 0.33
UNRESOLVED_EVIDENCE = -2.5


class Resolution(NamedTuple):
    """Only a list gives a `probability`. With `is_exact`, the words spell a name or a part of one.

    `unbounded` is a typed value, also where it is out of bounds. `is_free` is for words that an open list lacks.
    """

    value: Resolved
    evidence: float
    probability: float | None = None
    alternatives: tuple[Alternative, ...] = ()
    is_exact: bool = False
    entry: Entry | None = None
    tied: tuple[Entry, ...] = ()
    ruled_out: RuledOut | None = None
    heard: Heard = ()
    unbounded: Resolved = None
    is_free: bool = False

    def as_slot(self, name: str, text: str, place: Place, tagger_score: float) -> FoundSlot:
        words, score = text[place.start : place.end], tagger_score if self.probability is None else self.probability
        if self.is_free:
            return FreeSlot(name, *place, words, score)
        if self.value is None:
            return UnresolvedSlot(
                name, *place, words, score, self.alternatives, self.tied, self.ruled_out, heard=self.heard
            )
        return ResolvedSlot(name, *place, words, score, self.value, self.alternatives, self.entry, heard=self.heard)


def _evidence(match: Match) -> float:
    form, likeness = match.form, match.likeness
    similarity = 1 - min(0.8 * likeness.sound_share + 0.2 * likeness.letter_share, 2 * likeness.letter_share)
    chance = min(CHANCE + CHANCE_PER_LOG_ENTRY * likeness.log_entries + CHANCE_FOR_SHORT / len(form.phones), 0.9)
    length = len(form.phones) + PHONES_PER_JOIN * (len(form.words) - 1)
    evidence = EVIDENCE_PER_PHONE * length * (similarity - chance) / (1 - chance)
    return max(evidence / 2 if form.is_part else evidence, UNRESOLVED_EVIDENCE)


def _odds(index: NameIndex, heard: Heard, conditions: Sequence[Condition]) -> tuple[Counter[int], dict[int, Match]]:
    """For each entry by its number: its odds over all that was heard, and its likeliest form."""
    odds, best = Counter[int](), dict[int, Match]()
    for words, probability in heard:
        seen: set[int] = set()
        for match in index.matches(words):
            if len(seen) >= SHORTLIST and match.log_odds < NEGLIGIBLE:
                break
            numbers = index.attributes.meeting(conditions, match.entries) if conditions else match.entries
            share = NEAR_AMONG_SEVERAL if match.likeness.other_sound and len(heard) > 1 else 1
            new = [number for number in numbers[:SHORTLIST] if number not in seen]
            odds.update(dict.fromkeys(new, probability * share * math.exp(match.log_odds)))
            best = dict.fromkeys(new, match) | best
            seen.update(new)
    return odds, best


def _likeliest(listed: Listed, odds: Counter[int], best: Mapping[int, Match]) -> Resolution:
    """ "None of these" competes with the entries that are near each other, taken together."""
    entries, none = listed.entries, NONE_OF_AN_OPEN_LIST if listed.is_open else 1
    least = CLOSE * max(odds.values(), default=0)
    ranked = sorted(
        (each for each in odds.items() if each[1] >= least), key=lambda each: (-each[1], entries[each[0]].id)
    )
    tied = [number for number, each in ranked if each >= TIE * ranked[0][1]]
    is_spelt = bool(tied) and not best[tied[0]].likeness.other_letters
    if sum(odds[number] for number in tied) <= none and not (listed.is_open and is_spelt):
        return Resolution(None, 0 if listed.is_open else UNRESOLVED_EVIDENCE, is_free=listed.is_open)
    total, evidence = 1 + odds.total(), _evidence(best[tied[0]])
    near = [(entries[number], each) for number, each in ranked[: MOST_ALTERNATIVES + 1]]
    close = tuple(Alternative(resolved=entry.value, score=each / total) for entry, each in near)
    if tied[1:]:
        shown = tuple(entries[number] for number in tied[:MOST_ALTERNATIVES])
        return Resolution(None, evidence, close[0]["score"], close[: len(shown)], is_spelt, tied=shown)
    return Resolution(entries[tied[0]].value, evidence, close[0]["score"], close[1:], is_spelt, entries[tied[0]])


class Directory(NameIndex):
    """A list that says which entry was meant. It remembers its recent answers, as most words are no name at all."""

    def __init__(self, listed: Listed, language: Language) -> None:
        super().__init__(listed, language)
        self.look_up = lru_cache(maxsize=RECENT_WORDS)(self._look_up)

    def _look_up(self, heard: Heard, conditions: tuple[Condition, ...]) -> Resolution:
        """Where the conditions rule out the likeliest entry, a less likely one does not take its place."""
        odds, best = _odds(self, heard, ())
        found = _likeliest(self.listed, odds, best)
        if conditions and (named := found.entry or next(iter(found.tied), None)):
            left, best = _odds(self, heard, conditions)
            if max(left.values(), default=0) >= TIE * max(odds.values()):
                found = _likeliest(self.listed, left, best)
            else:
                failed = next(each for each in conditions if not each.holds(named))
                found = Resolution(None, found.evidence, ruled_out=RuledOut(named, failed))
        return found._replace(heard=heard)
