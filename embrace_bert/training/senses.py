"""Give each sense of an intent a class of its own, so that the model learns which one the words mean."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from embrace_core.rows import Row, is_fixed, spans_of, values_key
from embrace_core.senses import Sense


class Class(NamedTuple):
    label: str
    sense: Sense


def _keys(row: Row) -> dict[str, str]:
    return {slot["name"]: values_key(slot) for slot in spans_of(row)}


def _new_name(label: str, taken: Iterable[str]) -> str:
    taken = set(taken)
    return next(name for number in range(2, len(taken) + 3) if (name := f"{label}#{number}") not in taken)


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
