"""Give each sense of an intent a class of its own, so that the model learns which one the words mean."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from embrace_core.catalogue import Catalogue
from embrace_core.rows import Row, is_fixed, spans_of, values_key
from embrace_core.senses import Sense
from embrace_core.slot_values import Listed
from embrace_core.utterance import Utterance


class Class(NamedTuple):
    label: str
    sense: Sense


def _keys(row: Row) -> dict[str, str]:
    return {slot["name"]: values_key(slot) for slot in spans_of(row)}


def _new_name(label: str, taken: Iterable[str]) -> str:
    taken = set(taken)
    return next(name for number in range(2, len(taken) + 3) if (name := f"{label}#{number}") not in taken)


def with_names_of_any_kind(rows: Sequence[Row], catalogue: Catalogue, rng: Random) -> list[Row]:
    """Where a row takes only some entries, any entry's name stands in it, so that the other words choose its sense.

    Else a model would learn that "turn off the front door" means to unlock it, from the name alone.
    """

    def renamed(row: Row) -> Row:
        sense, names = Sense.of(row), {}
        for number, slot in enumerate(sorted(spans_of(row), key=lambda slot: slot["start"])):
            listed = catalogue.of(values_key(slot))
            attributes = {name for condition in sense.conditions_on(slot["name"]) for name in condition.names}
            if isinstance(listed, Listed) and not attributes.isdisjoint(listed.attribute_names):
                names[number] = rng.choice(rng.choice(listed.entries).names)
        return Utterance.from_row(row).with_values(names).into(row) if names else row

    return list(map(renamed, rows))


def by_sense(rows: Sequence[Row]) -> tuple[list[Row], dict[str, Class]]:
    """The rows, labelled with their class and without slots that have no words. An intent's first class has its name.

    Rows that differ only in which slots they have share a class.
    """
    labels = {row["label"] for row in rows if "label" in row}
    classes: dict[str, Class] = {}
    keys: dict[str, dict[str, str]] = defaultdict(dict)
    by_label: dict[str, list[str]] = defaultdict(list)
    relabelled = []
    for row in rows:
        made = row | {"slots": [slot for slot in row["slots"] if not is_fixed(slot)]} if row.get("slots") else row
        if (label := row.get("label")) is not None:
            sense, own = Sense.of(row), _keys(row)
            alike = (name for name in by_label[label] if classes[name].sense == sense)
            name = next((name for name in alike if keys[name] | own == own | keys[name]), None)
            if name is None:
                name = _new_name(label, [*labels, *classes]) if label in classes else label
                classes[name] = Class(label, sense)
                by_label[label].append(name)
            keys[name] |= own
            made = made | {"label": name}
        relabelled.append(made)
    return relabelled, {
        name: Class(label, replace(sense, lists={slot: key for slot, key in keys[name].items() if key != slot}))
        for name, (label, sense) in classes.items()
    }
