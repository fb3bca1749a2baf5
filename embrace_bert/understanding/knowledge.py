"""What training learnt beside the weights, as a checkpoint and an export store it."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from pathlib import Path

from embrace_bert.understanding.weights import Weights, of_version_1
from embrace_core.catalogue import Catalogue
from embrace_core.errors import check_version, loading
from embrace_core.rows import Json
from embrace_core.senses import Condition, Sense
from embrace_core.slot_values import KIND, Listed

FILE = "commands.json"
VERSION = 2


@dataclass(frozen=True)
class IntentFacts:
    """What the training rows show of an intent, or of one of its senses."""

    # The most times that each slot occurs in a row, those that every row has, and those that some row has alone.
    slots: dict[str, int]
    required_slots: list[str] = field(default_factory=list)
    lone_slots: list[str] = field(default_factory=list)
    needs_a_slot: bool = False
    # The fewest slots of different names in a row: a brightness goes with a lamp or with a room, never with neither.
    least_slots: int = 0
    # Slots that have values, but hold other words in this intent, as "name" may for a lamp and for a timer.
    free_slots: list[str] = field(default_factory=list)
    # The words that tell it from other intents.
    deciding_words: list[str] = field(default_factory=list)
    # The words round its slots. A list may have one as a name, as "switch" or "vacuum", but that makes it no value.
    frame_words: list[str] = field(default_factory=list)
    # The kinds of negation that its rows have, and the opening words that only its other rows have.
    negations: list[str] = field(default_factory=list)
    plain_openers: list[str] = field(default_factory=list)
    # The language's moods, such as questions, that none of its rows is in.
    absent_moods: list[str] = field(default_factory=list)
    # The roles that are unexplained elsewhere, and belong to the request here: as a time does, for a booking.
    roles: list[str] = field(default_factory=list)
    # For each slot, the kinds of entry that its rows name, and the ids of some, whose kinds may be given only later.
    kinds: dict[str, list[str]] = field(default_factory=dict)
    named: dict[str, list[str]] = field(default_factory=dict)
    sense: Sense = field(default_factory=Sense)
    # Its slots, if its rows are bare answers, as those of an intent such as "inform" are.
    answered_slots: list[str] = field(default_factory=list)
    # Whether none of its rows is a bare value, where there are other intents that such a value might ask for.
    needs_a_verb: bool = False
    # Whether most of its rows ask something, and do nothing.
    is_a_question: bool = False
    # For a recogniser's prompt: the few words that many of its rows open with, each with the slot that comes next.
    openings: dict[str, str] = field(default_factory=dict)
    # And the slots that often come after another, in their usual order, each with the words that lead to it.
    links: dict[str, str] = field(default_factory=dict)
    # A few of its rows, for the server's page: only with `quote_examples`, or from Home Assistant's templates.
    examples: list[str] = field(default_factory=list)
    # The intent, where this is one of its further senses.
    label: str | None = None

    def lacking(self, names: Iterable[str]) -> tuple[list[str], bool]:
        """The slots that a request with these still needs, and whether it needs them all or only one."""
        found = set(names) & self.slots.keys()  # a slot that never goes with this intent stands in for none
        if missing := [name for name in self.required_slots if name not in found]:
            return missing, True
        if self.needs_a_slot and not found:
            return list(self.lone_slots or self.slots), False
        return [name for name in self.slots if name not in found and len(found) < self.least_slots], False

    def conditions_on(self, slot: str, listed: Listed) -> list[Condition]:
        entries = (listed.by_id[key] for key in self.named.get(slot, ()) if key in listed.by_id)
        kinds = frozenset({*self.kinds.get(slot, ()), *(entry.kind for entry in entries)} - {""})
        return [*([Condition((KIND,), kinds)] if kinds else []), *self.sense.conditions_on(slot)]

    def has_use_for(self, slot: str, catalogue: Catalogue) -> bool:
        """Also for a room that its rows never name, if that tells their devices apart."""
        return slot in self.slots or any(slot in catalogue.narrowers_of(each) for each in self.slots)


@dataclass(frozen=True)
class Knowledge:
    """The defaults are for a checkpoint that has no such file. A model with slots only has the one intent ""."""

    language: str | None = None
    # The values that it was trained on.
    catalogue: Catalogue = field(default_factory=Catalogue)
    intents: dict[str, IntentFacts] = field(default_factory=dict)
    threshold: float = 0.5
    weights: Weights = field(default_factory=lambda: of_version_1(scope_offset=0.0))
    negation_is_common: bool = False
    out_of_scope_label: str | None = None
    # What a Home Assistant agent keeps of its templates. It is only stored here.
    agent: Json = None
    # The dates of the past that have their year in every row, as a date of birth has.
    slots_with_years: list[str] = field(default_factory=list)

    def facts_of(self, label: str | None) -> IntentFacts | None:
        return self.intents.get(label or "")

    def label_of(self, sense: str) -> str | None:
        return (self.intents[sense].label if sense in self.intents else None) or sense or None

    @cached_property
    def deciding_words(self) -> frozenset[str]:
        """Those of any intent."""
        return frozenset(word for facts in self.intents.values() for word in facts.deciding_words)

    def save(self, folder: Path) -> None:
        stored = {"version": VERSION, **{each.name: getattr(self, each.name) for each in fields(self)}}
        stored["values"] = stored.pop("catalogue").written()
        (folder / FILE).write_text(json.dumps(stored, default=asdict, ensure_ascii=False), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Knowledge":
        if not (folder / FILE).is_file():
            return cls()
        with loading(folder):
            stored = json.loads((folder / FILE).read_text("utf-8"))
            check_version(f"the commands file {folder / FILE}", stored.pop("version", None), VERSION)
            if "scope_offset" in stored:
                stored["weights"] = of_version_1(stored.pop("scope_offset"))
            catalogue = Catalogue.parse(stored.pop("values"), str(folder / FILE))
            intents = {
                name: IntentFacts(**facts | {"sense": Sense(**facts.get("sense", {}))})
                for name, facts in stored.pop("intents").items()
            }
            return cls(catalogue=catalogue, intents=intents, **stored)
