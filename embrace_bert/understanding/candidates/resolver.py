"""From a slot's words to its value, by its list or its type."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from embrace_bert.understanding.candidates.resolution import (
    IN_A_SENTENCE,
    UNRESOLVED_EVIDENCE,
    Directory,
    Hearing,
    Resolution,
)
from embrace_bert.understanding.slots import Heard
from embrace_core.catalogue import Catalogue, key_for, under_other_keys
from embrace_core.languages import Language
from embrace_core.recent import recent_lists
from embrace_core.rows import Resolved
from embrace_core.senses import Condition
from embrace_core.typed import is_filler, readings_of
from embrace_core.typed.setting import Now

# How much a typed value speaks for being a slot, in nats. Tuned on the barista dev rows.
TYPED_EVIDENCE, TYPED_EVIDENCE_PER_WORD = 1.5, 1.5

YEAR = timedelta(366)

_index = recent_lists(Directory)


@dataclass(frozen=True)
class Resolver:
    """A catalogue, with an index for each of its lists."""

    catalogue: Catalogue
    language: Language
    indexes: Mapping[str, Directory]

    @classmethod
    def over(cls, catalogue: Catalogue, language: Language) -> "Resolver":
        return cls(Catalogue(), language, {}).updated(catalogue)

    def updated(self, newer: Catalogue) -> "Resolver":
        """`newer` replaces the values of the slots that it names. A list seen lately is not indexed again."""
        newer.check_types(self.language)
        kept = {slot: index for slot, index in self.indexes.items() if slot not in newer.slots}
        built = {slot: _index(listed, self.language) for slot, listed in newer.lists.items()}
        return Resolver(self.catalogue | newer, self.language, kept | built)

    def index_of(self, slot: str) -> Directory | None:
        return self.indexes.get(key_for(slot, self.catalogue.slots) or "")

    def using(self, keys: Mapping[str, str]) -> "Resolver":
        """With these slots taking the values under those keys."""
        return (
            Resolver(self.catalogue.using(keys), self.language, under_other_keys(self.indexes, keys)) if keys else self
        )

    def resolve(self, slot: str, words: str, now: Now | None = None, hearing: Hearing = IN_A_SENTENCE) -> Resolution:
        """Where a list stands beside a type, a whole name goes first."""
        typed, index = self.catalogue.type_of(slot), self.index_of(slot)
        is_name = typed is None or (index is not None and index.has_name(words))
        readings = (
            [] if typed is None or is_name else readings_of(words, typed.type_name, self.language, now, in_slot=True)
        )
        if typed is None or not readings:
            return self.look_up(slot, ((words, 1.0),), (), hearing)
        counted = [word for word in words.split() if not is_filler(word, typed.type_name, self.language)]
        evidence = TYPED_EVIDENCE + TYPED_EVIDENCE_PER_WORD * len(counted)
        return Resolution(typed.chosen(readings), evidence, unbounded=readings[0])

    def lacks_year(self, slot: str, words: str, value: Resolved, now: datetime) -> bool:
        """Of a day in the past: whether it is a recent one, which the words would not name if said two years later."""
        is_recent = isinstance(value, str) and value >= str(now - YEAR)[:10]
        return is_recent and self.resolve(slot, words, now + 2 * YEAR).unbounded != value

    def look_up(
        self, slot: str, heard: Heard, conditions: Sequence[Condition] = (), hearing: Hearing = IN_A_SENTENCE
    ) -> Resolution:
        index = self.index_of(slot)
        return index.look_up(heard, tuple(conditions), hearing) if index else Resolution(None, UNRESOLVED_EVIDENCE)
