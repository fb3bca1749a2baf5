"""From a slot's words to its value, by its list or its type."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from embrace_bert.understanding.candidates.lists import NameIndex, is_tie
from embrace_core.catalogue import RECENT_LISTS, Catalogue, Typed, key_for
from embrace_core.languages import Language
from embrace_core.rows import Alternative, Resolved
from embrace_core.typed import is_filler, read_typed

MOST_ALTERNATIVES = 5
# In nats, beside the tagger's log probabilities. Tuned on the barista dev rows.
EVIDENCE_PER_PHONE = 1.1
TYPED_EVIDENCE, TYPED_EVIDENCE_PER_WORD = 1.5, 1.5
UNRESOLVED_EVIDENCE = -2.5

_index = lru_cache(maxsize=RECENT_LISTS)(NameIndex)


class Resolution(NamedTuple):
    value: Resolved
    evidence: float
    similarity: float | None = None
    alternatives: tuple[Alternative, ...] = ()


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
        if isinstance(values, Typed):
            if (value := read_typed(words, values.type_name, self.language, today)) is not None:
                counted = [word for word in words.split() if not is_filler(word, values.type_name, self.language)]
                return Resolution(value, TYPED_EVIDENCE + TYPED_EVIDENCE_PER_WORD * len(counted))
        elif (index := self.index_of(slot)) and (matches := index.matches(words)):
            best, tie = matches[0], is_tie(matches)
            others = (matches if tie else matches[1:])[:MOST_ALTERNATIVES]
            alternatives = tuple(Alternative(resolved=match.key, score=match.score) for match in others)
            return Resolution(None if tie else best.key, EVIDENCE_PER_PHONE * best.evidence, best.score, alternatives)
        return Resolution(None, UNRESOLVED_EVIDENCE)
