"""From a slot's words to its value, by its list or its type."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from embrace_bert.understanding.candidates.lists import Match, NameIndex
from embrace_bert.understanding.slots import FoundSlot, Place, ResolvedSlot, UnresolvedSlot
from embrace_core.catalogue import RECENT_LISTS, Catalogue, Typed, key_for
from embrace_core.languages import Language
from embrace_core.rows import Alternative, Resolved
from embrace_core.typed import is_filler, read_typed

MOST_ALTERNATIVES = 5
TIE, CLOSE = 0.6, 0.05  # as shares of the likeliest entry's probability
# Of its odds, what an entry keeps that only sounds near to a hypothesis: with several, one mostly has the true name.
NEAR_AMONG_SEVERAL = 0.4
# How much words speak for being a slot at all: in nats, beside the tagger's log probabilities. Tuned on the barista
# dev rows. A name counts by its length, from the similarity on that chance alone reaches in such a list.
EVIDENCE_PER_PHONE = 1.1
PHONES_PER_JOIN = 5  # what a further word of one name is worth, so that "garage heater" beats "garage" and "heater"
CHANCE, CHANCE_PER_LOG_ENTRY, CHANCE_FOR_SHORT = 0.47, 0.033, 0.33
TYPED_EVIDENCE, TYPED_EVIDENCE_PER_WORD = 1.5, 1.5
UNRESOLVED_EVIDENCE = -2.5

_index = lru_cache(maxsize=RECENT_LISTS)(NameIndex)


class Resolution(NamedTuple):
    """Only a list gives a `probability`. With `is_exact`, the words spell a name or a part of one."""

    value: Resolved
    evidence: float
    probability: float | None = None
    alternatives: tuple[Alternative, ...] = ()
    is_exact: bool = False

    def as_slot(self, name: str, text: str, place: Place, tagger_score: float) -> FoundSlot:
        words, score = text[place.start : place.end], tagger_score if self.probability is None else self.probability
        if self.value is None:
            return UnresolvedSlot(name, *place, words, score, self.alternatives)
        return ResolvedSlot(name, *place, words, score, self.value, self.alternatives)


def _evidence(match: Match) -> float:
    form, likeness = match.form, match.likeness
    similarity = 1 - min(0.8 * likeness.sound_share + 0.2 * likeness.letter_share, 2 * likeness.letter_share)
    chance = min(CHANCE + CHANCE_PER_LOG_ENTRY * likeness.log_entries + CHANCE_FOR_SHORT / len(form.phones), 0.9)
    length = len(form.phones) + PHONES_PER_JOIN * (len(form.words) - 1)
    evidence = EVIDENCE_PER_PHONE * length * (similarity - chance) / (1 - chance)
    return max(evidence / 2 if form.is_part else evidence, UNRESOLVED_EVIDENCE)


def _likeliest(odds: Counter[str], matches: Sequence[Match]) -> Resolution:
    """ "None of these" has the odds 1, and competes with the entries that are near each other, taken together."""
    ranked = sorted(odds.items(), key=lambda entry: (-entry[1], entry[0]))
    tied = [key for key, each in ranked if each >= TIE * ranked[0][1]]
    if sum(odds[key] for key in tied) <= 1:
        return Resolution(None, UNRESOLVED_EVIDENCE)
    total, best = 1 + odds.total(), next(match for match in matches if match.key == tied[0])
    close = [Alternative(resolved=key, score=each / total) for key, each in ranked if each >= CLOSE * ranked[0][1]]
    value, others = (None, close[: len(tied)]) if tied[1:] else (best.key, close[1:])
    is_exact = not best.likeness.other_letters
    return Resolution(value, _evidence(best), close[0]["score"], tuple(others[:MOST_ALTERNATIVES]), is_exact)


@dataclass(frozen=True)
class Resolver:
    """A catalogue, with an index for each of its lists."""

    catalogue: Catalogue
    language: Language
    indexes: Mapping[str, NameIndex]

    @classmethod
    def over(cls, catalogue: Catalogue, language: Language) -> "Resolver":
        return cls(Catalogue(), language, {}).updated(catalogue)

    def updated(self, newer: Catalogue) -> "Resolver":
        """`newer` replaces the values of the slots that it names. A list seen lately is not indexed again."""
        newer.check_types(self.language)
        kept = {slot: index for slot, index in self.indexes.items() if slot not in newer.slots}
        built = {slot: _index(listed, self.language) for slot, listed in newer.lists.items()}
        return Resolver(self.catalogue | newer, self.language, kept | built)

    def index_of(self, slot: str) -> NameIndex | None:
        return self.indexes.get(key_for(slot, self.catalogue.slots) or "")

    def resolve(self, slot: str, words: str, today: date) -> Resolution:
        values = self.catalogue.of(slot)
        if not isinstance(values, Typed):
            return self.look_up(slot, {words: 1.0})
        if (value := read_typed(words, values.type_name, self.language, today)) is None:
            return Resolution(None, UNRESOLVED_EVIDENCE)
        counted = [word for word in words.split() if not is_filler(word, values.type_name, self.language)]
        return Resolution(value, TYPED_EVIDENCE + TYPED_EVIDENCE_PER_WORD * len(counted))

    def look_up(self, slot: str, heard: Mapping[str, float]) -> Resolution:
        """`heard` has what may have been said for a listed slot, each with its probability."""
        index, odds, matches = self.index_of(slot), Counter[str](), list[Match]()
        for words, probability in heard.items() if index else ():
            found = index.matches(words) if index else []
            for match in found:
                share = NEAR_AMONG_SEVERAL if match.likeness.other_sound and len(heard) > 1 else 1
                odds.update({match.key: probability * share * math.exp(match.log_odds)})
            matches += found
        return _likeliest(odds, matches)
