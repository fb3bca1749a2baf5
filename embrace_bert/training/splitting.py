"""Hold out validation rows, before any noise."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

from dataset_scripts.inspection import sameness_key
from embrace_core.rows import Row
from perturbation_aug.transform import is_augmented


def _pattern(row: Row) -> str:
    """Its template, or else its text without slot values and numbers."""
    if "template" in row:
        return f"{row.get('label')} {row['template']}"
    text = row["text"]
    for slot in reversed(row.get("slots") or ()):
        text = f"{text[: slot['start']]} slot_{slot['name']} {text[slot['end'] :]}"
    return re.sub(r"\d+", "0", sameness_key(text))


def _families(rows: Sequence[Row]) -> list[list[int]]:
    """Group the rows that share a text, a pattern, a reference or a source, also through other rows."""
    parent: dict[object, object] = {}

    def root(key: object) -> object:
        while parent.setdefault(key, key) != key:
            parent[key] = parent[parent[key]]
            key = parent[key]
        return key

    keys = [sameness_key(row["text"]) for row in rows]
    for row, key in zip(rows, keys, strict=True):
        parent[root(("pattern", _pattern(row)))] = root(key)
        if "reference" in row:
            parent[root(sameness_key(row["reference"]))] = root(key)
        if is_augmented(row):
            parent[root(("source", str(row["source"])))] = root(key)
    # A file of originals followed by their noisy copies: `source` is then the original's row number.
    for number, (row, key) in enumerate(zip(rows, keys, strict=True)):
        if not is_augmented(row) and ("source", str(number)) in parent:
            parent[root(("source", str(number)))] = root(key)
    families = defaultdict(list)
    for number, key in enumerate(keys):
        families[root(key)].append(number)
    return list(families.values())


def _classes(row: Row) -> list[tuple[str, str]]:
    return [("slot", slot["name"]) for slot in row.get("slots") or ()] + [("label", row.get("label", ""))]


def hold_out(rows: Sequence[Row], size: int, seed: int) -> tuple[list[Row], list[Row]]:
    """Give training rows and at most `size` validation rows. Training keeps over half of each label and slot."""
    families = _families(rows)
    Random(seed).shuffle(families)
    spare = Counter(
        {name: (count - 1) // 2 for name, count in Counter(name for row in rows for name in _classes(row)).items()}
    )
    held: set[int] = set()
    for family in families:
        if len(held) + len(family) <= size and len(family) <= max(size // 4, 1):
            needed = Counter(name for number in family for name in _classes(rows[number]))
            if all(spare[name] >= count for name, count in needed.items()):
                spare.subtract(needed)
                held.update(family)
    return [row for number, row in enumerate(rows) if number not in held], [rows[number] for number in sorted(held)]
