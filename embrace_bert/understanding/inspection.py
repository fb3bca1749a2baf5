"""What may go wrong with slot values, before training."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from embrace_bert.understanding.candidates.resolver import Resolver
from embrace_core.catalogue import Catalogue
from embrace_core.rows import Row, spans_of, values_key
from embrace_core.slot_values import WHAT_IT_IS, Entry, Listed

MOST_SHOWN = 10


def _groups(resolver: Resolver) -> Iterator[tuple[str, list[Entry]]]:
    """Entries with a name that sounds the same, which no room, kind or the like tells apart."""
    for slot, index in resolver.indexes.items():
        telling = {*WHAT_IT_IS, *resolver.catalogue.narrowers_of(slot)}
        for entries in index.homophones():
            alike = defaultdict(list)
            for entry in entries:
                alike[
                    frozenset((name, value.casefold()) for name, value in entry.attributes if name in telling)
                ].append(entry)
            yield from ((slot, group) for group in alike.values() if len(group) > 1)


def _have_one_name(entries: Sequence[Entry]) -> bool:
    """Whether one of them has no name of its own."""
    counts = Counter(name for entry in entries for name in {name.casefold() for name in entry.names})
    return any(all(counts[name.casefold()] > 1 for name in entry.names) for entry in entries)


def alike(resolver: Resolver, by_all_words: bool) -> Iterator[str]:
    """Those that no words can tell apart, or else those that only a recogniser may not."""
    for slot, entries in _groups(resolver):
        if _have_one_name(entries) == by_all_words:
            yield f"{slot}: {' / '.join(entry.id for entry in entries[:MOST_SHOWN])}"


def without_values(rows: Iterable[Row], catalogue: Catalogue) -> Iterator[str]:
    """Intents with their slots that are free text, or whose list is closed and empty."""
    slots: dict[str, dict[str, None]] = defaultdict(dict)
    for row in rows:
        for slot in spans_of(row):
            if catalogue.of(values_key(slot)) in (None, Listed(())):
                slots[row.get("label", "(no intent)")][slot["name"]] = None
    return (f"{label}: {', '.join(names)}" for label, names in slots.items())


def unlisted(rows: Iterable[tuple[str, Row]], catalogue: Catalogue, resolver: Resolver) -> Iterator[str]:
    """The slots whose words are no name in their list, or cannot be read as their type. Each value is given once."""
    seen = set()
    for place, row in rows:
        for slot in spans_of(row):
            name, words = values_key(slot), row["text"][slot["start"] : slot["end"]]
            if catalogue.of(name) and not catalogue.is_open(name) and (name, words.casefold()) not in seen:
                seen.add((name, words.casefold()))
                found = resolver.resolve(name, words)
                if not found.is_exact and (found.value is None or found.entry):
                    yield f'{place}: {name} "{words}"'
