"""What may go wrong with slot values, before training."""

from collections.abc import Iterable, Iterator
from datetime import date

from embrace_bert.understanding.candidates.resolver import Resolver
from embrace_core.catalogue import Catalogue
from embrace_core.rows import Row


def sounding_alike(resolver: Resolver) -> Iterator[str]:
    """Pairs of entries with a name that a recogniser could not tell apart."""
    for slot, index in resolver.indexes.items():
        for keys in index.homophones():
            yield f"{slot}: {' / '.join(keys)}"


def unlisted(rows: Iterable[tuple[str, Row]], catalogue: Catalogue, resolver: Resolver) -> Iterator[str]:
    """The slots whose words are no name in their list, or cannot be read as their type. Each value is given once."""
    seen = set()
    for place, row in rows:
        for slot in row.get("slots", ()):
            if "start" in slot and catalogue.of(slot["name"]):
                name, words = slot["name"], row["text"][slot["start"] : slot["end"]]
                if (name, words.casefold()) not in seen:
                    seen.add((name, words.casefold()))
                    found = resolver.resolve(name, words, date.today())
                    if found.value is None if resolver.index_of(name) is None else not found.is_exact:
                        yield f'{place}: {name} "{words}"'
