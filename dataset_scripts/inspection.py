"""What a careful colleague would point out about the data before training."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import TypedDict

from dataset_scripts.markup import has_markup
from dataset_scripts.rows import Located
from embrace_core.rows import Span, is_fixed

RARE = 5
MAX_TOKENS = 126
_SHOWN = 5


class Finding(TypedDict):
    kind: str
    count: int
    message: str
    examples: list[str]


class Inspection(TypedDict):
    rows: int
    labels: dict[str, int]
    slots: dict[str, int]
    findings: list[Finding]


def sameness_key(text: str) -> str:
    """Texts that differ only in case, spacing or punctuation are the same once spoken."""
    return " ".join(re.findall(r"\w+", text.casefold())) or text.strip()


def too_long(text: str) -> bool:
    """An estimate of the word pieces, which needs no download: a mark or up to eight Latin letters make one."""
    return len(text) > MAX_TOKENS and len(re.findall(r"[A-Za-z]{1,8}|[0-9]{1,3}|\S", text)) > MAX_TOKENS


def cuts_a_word(text: str, slot: Span) -> bool:
    return (
        "start" in slot
        and not is_fixed(slot)
        and any(
            edge and len(pair := text[edge - 1 : edge + 1]) == 2 and pair.isalnum()
            for edge in (slot["start"], slot["end"])
        )
    )


def finding(kind: str, examples: list[str]) -> Finding:
    return {"kind": kind, "count": len(examples), "message": _MESSAGES[kind], "examples": examples[:_SHOWN]}


def inspect_rows(rows: Iterable[Located], held_out: Iterable[Iterable[Located]]) -> Inspection:
    """Count labels and slots, and list what may go wrong."""
    labels: Counter[str] = Counter()
    slots: Counter[str] = Counter()
    first_labels: dict[str, str | None] = {}
    conflicts: dict[str, set[str]] = defaultdict(set)
    found: dict[str, list[str]] = defaultdict(list)
    total = 0
    for place, row in rows:
        total += 1
        text, label, key = row["text"], row.get("label"), sameness_key(row["text"])
        slots.update(slot["name"] for slot in row.get("slots", ()))
        if label is not None:
            labels[label] += 1
        earlier = first_labels.get(key)
        if earlier is not None and label is not None and earlier != label:
            conflicts[key].update((earlier, label))
        for kind, applies in (
            ("duplicates", key in first_labels and "template" not in row),
            ("empty", not text.strip()),
            ("unlabelled", label is None),
            ("too_long", too_long(text)),
            ("markup", has_markup(text)),
            ("inside_words", any(cuts_a_word(text, slot) for slot in row.get("slots", ()))),
        ):
            if applies:
                found[kind].append(f"{place}: {text[:80]}")
        first_labels[key] = earlier or label
    if slots and not labels:
        found.pop("unlabelled", None)
    found["conflicts"] = [f"{key[:80]}: {', '.join(sorted(names))}" for key, names in conflicts.items()]
    found["similar_labels"] = differing_in_case(labels) + differing_in_case(slots)
    found["rare_labels"] = [
        f"{name} ({count})" for counts in (labels, slots) for name, count in counts.items() if count < RARE
    ]
    for place, row in chain(*held_out):
        if sameness_key(row["text"]) in first_labels:
            found["leaks"].append(f"{place}: {row['text'][:80]}")
        if labels and "label" in row and row["label"] not in labels:
            found["unseen_labels"].append(f"{place}: {row['label']}")
    findings = [finding(kind, found[kind]) for kind in _MESSAGES if found[kind]]
    return {
        "rows": total,
        "labels": dict(labels.most_common()),
        "slots": dict(slots.most_common()),
        "findings": findings,
    }


def differing_in_case(names: Iterable[str]) -> list[str]:
    groups = defaultdict(list)
    for name in names:
        groups[re.sub(r"[\s_-]", "", name.casefold())].append(name)
    return [" / ".join(group) for group in groups.values() if len(group) > 1]


_MESSAGES = {
    "markup": "Texts with slots marked inside them, which are read as plain text unless you give --markup",
    "inside_words": "Rows with a slot that begins or ends inside a word; if rare, it is learnt as the whole word",
    "conflicts": "Texts with more than one label; the model cannot get both right",
    "similar_labels": "Labels or slots that differ only in case or spacing; each is learnt apart",
    "leaks": "Test or validation rows that also occur in training; they flatter the score",
    "unseen_labels": "Test or validation rows with a label that training lacks",
    "rare_labels": f"Rare labels or slots, with fewer than {RARE} examples",
    "same_values": "Entries that no words can tell apart; give each its own name, room or kind",
    "no_values": "Intents with slots that have no values, so any words count there",
    "alike_values": "Entries of a list that sound alike; a recogniser may give one for the other",
    "unlisted_values": "Slot values that no list holds as written, or that cannot be read as their type",
    "duplicates": "Duplicate rows, apart from case and punctuation",
    "too_long": "Rows too long for the model; it reads only their start",
    "unlabelled": "Rows with no label; if a column holds it, name that with --label-column",
    "empty": "Rows with an empty text",
}
