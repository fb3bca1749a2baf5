"""From a slot's words to its value, by its list or its type."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from typing import NamedTuple, NoReturn

from dataset_scripts.values import GivenValues, Values, read_values, values_for
from embrace_bert.understanding.lists import NameIndex, is_tie
from perturbation_aug.errors import UserError
from perturbation_aug.languages import Language
from perturbation_aug.rows import Alternative, Resolved

MOST_ALTERNATIVES = 5
# In nats, beside the tagger's log probabilities. Tuned on the barista dev rows.
EVIDENCE_PER_PHONE = 1.1
TYPED_EVIDENCE, TYPED_EVIDENCE_PER_WORD = 1.5, 1.5
UNRESOLVED_EVIDENCE = -2.5


class Resolution(NamedTuple):
    value: Resolved
    evidence: float
    similarity: float | None = None
    alternatives: tuple[Alternative, ...] = ()


@dataclass(frozen=True)
class Resolver:
    """`slots` holds a type's name or an index for each entry of the values. `free` slots are not resolved."""

    language: Language
    slots: Mapping[str, str | NameIndex] = field(default_factory=dict)
    free: Collection[str] = ()

    def with_values(self, values: GivenValues) -> "Resolver":
        """These replace the entries of the slots that they name. A list seen lately is not indexed again."""
        given = values if isinstance(values, Mapping) else read_values(values)
        built = {
            str(slot): _built(json.dumps({str(slot): entry}, default=_refuse), self.language)
            for slot, entry in given.items()
        }
        return Resolver(self.language, {**self.slots, **built})

    def without(self, slots: Collection[str]) -> "Resolver":
        return Resolver(self.language, self.slots, slots)

    def of(self, slot: str) -> str | NameIndex | None:
        return None if slot in self.free else self.slots.get(values_for(slot, self.slots) or "")

    def resolve(self, slot: str, words: str, today: date) -> Resolution:
        kind = self.of(slot)
        if isinstance(kind, str):
            if (value := self.language.read(kind, words, today)) is not None:
                counted = [word for word in words.split() if self.language.symbols(kind)(word) != ""]
                return Resolution(value, TYPED_EVIDENCE + TYPED_EVIDENCE_PER_WORD * len(counted))
        elif kind and (matches := kind.matches(words)):
            best, tie = matches[0], is_tie(matches)
            others = (matches if tie else matches[1:])[:MOST_ALTERNATIVES]
            alternatives = tuple(Alternative(resolved=match.key, score=match.score) for match in others)
            return Resolution(None if tie else best.key, EVIDENCE_PER_PHONE * best.evidence, best.score, alternatives)
        return Resolution(None, UNRESOLVED_EVIDENCE)


def readable(values: Values, language: Language) -> Values:
    """Without the types that the language lacks. For values that a project offers, which the user cannot mend."""
    return {slot: entry for slot, entry in values.items() if isinstance(entry, dict) or entry in language.types}


def check_types(values: Values, language: Language) -> None:
    for slot, kind in values.items():
        if isinstance(kind, str) and kind not in language.types:
            raise UserError(
                f'the slot "{slot}" has the type {kind}, which cannot be read in the language "{language.code}".\n'
                f"  Give it a list, or leave it out. The types here: {', '.join(language.types) or 'none'}."
            )


def _refuse(given: object) -> NoReturn:
    raise UserError(f"the values hold a {type(given).__name__}.\n  Give only texts, in lists and dicts.")


@lru_cache(maxsize=32)
def _built(one_slot_as_json: str, language: Language) -> str | NameIndex:
    values = read_values(json.loads(one_slot_as_json))
    check_types(values, language)
    (entry,) = values.values()
    return entry if isinstance(entry, str) else NameIndex(entry, language)
