"""Which entry of a list was meant, if any, from the forms that are near to what was heard."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from embrace_bert.understanding.candidates.letters import looks_spelt
from embrace_bert.understanding.candidates.lists import SHORTLIST, Match, NameIndex
from embrace_bert.understanding.candidates.spelling import Spellings, are_codes
from embrace_bert.understanding.slots import FoundSlot, FreeSlot, Heard, Place, ResolvedSlot, RuledOut, UnresolvedSlot
from embrace_core.languages import Language
from embrace_core.recent import recent_answers
from embrace_core.rows import Alternative, Resolved
from embrace_core.senses import Condition
from embrace_core.slot_values import Entry, Listed

RECENT_WORDS = 2000
MOST_ALTERNATIVES = 5
TIE, CLOSE = 0.6, 0.05  # as shares of the likeliest entry's probability
# Of its odds, what an entry keeps that only sounds near to a hypothesis: with several, one mostly has the true name.
NEAR_AMONG_SEVERAL = 0.4
NONE_OF_AN_OPEN_LIST = 50  # its odds, where they are 1 for another list: most of what is said there is not on it
NEGLIGIBLE, SUREST_SPELLING = -7.0, 60.0  # log odds
WORTH_OFFERING = 0.03  # odds
# How much words speak for being a slot at all: in nats, beside the tagger's log probabilities. Tuned on the barista
# dev rows. A name counts by its length, from the similarity on that chance alone reaches in such a list.
EVIDENCE_PER_PHONE = 1.1
PHONES_PER_JOIN = 5  # what a further word of one name is worth, so that "garage heater" beats "garage" and "heater"
CHANCE, CHANCE_PER_LOG_ENTRY, CHANCE_FOR_SHORT = 0.47, 0.033, 0.33
UNRESOLVED_EVIDENCE = -2.5


class Hearing(NamedTuple):
    """How words are weighed, as log odds to add: for a name, one that only sounds near, a part, and letters."""

    may_be_spelt: bool = True
    name: float = 0.0
    near: float = 0.0
    part: float = 0.0
    spelt: float = 0.0


IN_A_SENTENCE, ANY_STRETCH = Hearing(), Hearing(may_be_spelt=False)
# Who is asked for a name mostly gives a whole one of the list. Fitted on EVI's dev rows, with one stranger in 14.
AS_AN_ANSWER = Hearing(name=4.9, near=-3.0, part=-5.5, spelt=1.5)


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


class _Best(NamedTuple):
    """Of an entry's likeliest form: how much it speaks for a slot, and whether the words are its very letters."""

    evidence: Callable[[], float]
    is_spelt: bool


def _odds(
    index: "Directory", heard: Heard, conditions: Sequence[Condition], hearing: Hearing
) -> tuple[Counter[int], dict[int, _Best]]:
    """For each entry by its number: its odds over all that was heard, and its likeliest form."""
    odds, best = Counter[int](), dict[int, _Best]()
    for words, probability in heard:
        seen: set[int] = set()
        for entries, log_odds, form in index.likeliest(words, hearing, is_one_of_several=len(heard) > 1):
            if len(seen) >= SHORTLIST and log_odds < NEGLIGIBLE:
                break
            numbers = index.attributes.meeting(conditions, entries) if conditions else entries
            for number in numbers[:SHORTLIST]:
                if number not in seen:
                    odds[number] += probability * math.exp(log_odds)  # type: ignore[assignment]
                    best.setdefault(number, form)
                    seen.add(number)
    return odds, best


def _likeliest(listed: Listed, odds: Counter[int], best: Mapping[int, _Best]) -> Resolution:
    """ "None of these" competes with the entries that are near each other, taken together."""
    entries, none = listed.entries, NONE_OF_AN_OPEN_LIST if listed.is_open else 1
    least = CLOSE * max(odds.values(), default=0)
    ranked = sorted(
        (each for each in odds.items() if each[1] >= least), key=lambda each: (-each[1], entries[each[0]].id)
    )
    tied = [number for number, each in ranked if each >= TIE * ranked[0][1]]
    is_spelt = bool(tied) and best[tied[0]].is_spelt
    if sum(odds[number] for number in tied) <= none and not (listed.is_open and is_spelt):
        return Resolution(None, 0 if listed.is_open else UNRESOLVED_EVIDENCE, is_free=listed.is_open)
    total, evidence = 1 + odds.total(), best[tied[0]].evidence()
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
        self.look_up, self.has_codes = recent_answers(self._look_up, RECENT_WORDS), are_codes(listed)

    @cached_property
    def _spellings(self) -> Spellings:
        """Most lists are never spelt."""
        return Spellings(self.listed, self._language)

    def likeliest(
        self, words: str, hearing: Hearing, is_one_of_several: bool
    ) -> list[tuple[Sequence[int], float, _Best]]:
        """Entries with their log odds, by sound and by spelling, the best first."""
        is_spelt = (
            hearing.may_be_spelt and (self.has_codes or looks_spelt(words, self._language)) and not self.has_name(words)
        )
        near, found = hearing.near + math.log(NEAR_AMONG_SEVERAL if is_one_of_several or hearing.name else 1), []
        for match in [] if is_spelt and self.has_codes else self.matches(words):
            more = (
                hearing.name + (near if match.likeness.other_sound else 0) + (hearing.part if match.form.is_part else 0)
            )
            form = _Best(partial(_evidence, match), not match.likeness.other_letters)
            found.append((match.entries, match.log_odds + more, form))
        if is_spelt:
            spelt = (
                (entries, min(each + hearing.spelt, SUREST_SPELLING))
                for entries, each in self._spellings.matches(words)
            )
            found += [(entries, each, _Best(partial(max, each, 0.0), False)) for entries, each in spelt]
        return sorted(found, key=lambda each: -each[1])

    def _look_up(self, heard: Heard, conditions: tuple[Condition, ...], hearing: Hearing) -> Resolution:
        """Where the conditions rule out the likeliest entry, a less likely one does not take its place."""
        odds, best = _odds(self, heard, (), hearing)
        found = _likeliest(self.listed, odds, best)
        if conditions and (named := found.entry or next(iter(found.tied), None)):
            left, best = _odds(self, heard, conditions, hearing)
            if max(left.values(), default=0) >= TIE * max(odds.values()):
                found = _likeliest(self.listed, left, best)
            else:
                failed = next(each for each in conditions if not each.holds(named))
                found = Resolution(None, found.evidence, ruled_out=RuledOut(named, failed))
        return found._replace(heard=heard)

    def tied(self, heard: Heard, conditions: Sequence[Condition]) -> list[Entry]:
        """All that are about as likely as the likeliest."""
        odds, _ = _odds(self, heard, conditions, IN_A_SENTENCE)
        least = TIE * max(odds.values(), default=0)
        return [self.listed.entries[number] for number, each in odds.most_common() if each >= least]

    def nearest_few(self, heard: Heard, count: int) -> list[Entry]:
        """The likeliest first, however unlikely."""
        odds, _ = _odds(self, heard, (), IN_A_SENTENCE)
        return [self.listed.entries[number] for number, _ in odds.most_common(count)]

    def nearest(self, heard: Heard, conditions: Sequence[Condition]) -> Entry | None:
        """The one entry that is worth offering, for words that resolve to none."""
        odds, _ = _odds(self, heard, conditions, IN_A_SENTENCE)
        (first, best), (_, second) = [*odds.most_common(2), (0, 0), (0, 0)][:2]
        return self.listed.entries[first] if best >= WORTH_OFFERING and second < TIE * best else None
