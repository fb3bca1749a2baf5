"""What may go wrong with slot values, before training."""

from collections.abc import Iterable, Iterator
from datetime import date

from dataset_scripts.rows import Located
from dataset_scripts.values import Values, values_for
from embrace_bert.understanding.lists import NameIndex
from embrace_bert.understanding.resolver import Resolver

HELD = 0.96  # the similarity of a whole name, or of an exact part of one


def sounding_alike(values: Values, resolver: Resolver) -> Iterator[str]:
    """Pairs of entries with a name that a recogniser could not tell apart."""
    for slot, entries in values.items():
        index = resolver.of(slot)
        if isinstance(entries, dict) and isinstance(index, NameIndex):
            for keys in index.homophones():
                yield f"{slot}: {' / '.join(keys)}"


def unlisted(rows: Iterable[Located], values: Values, resolver: Resolver) -> Iterator[str]:
    """The slots whose words are no name in their list, or cannot be read as their type. Each value is given once."""
    seen = set()
    for place, row in rows:
        for slot in row.get("slots", ()):
            if "start" in slot and values_for(slot["name"], values):
                name, words = slot["name"], row["text"][slot["start"] : slot["end"]]
                if (name, words.casefold()) not in seen:
                    seen.add((name, words.casefold()))
                    found = resolver.resolve(name, words, date.today())
                    if (found.value is None) if found.similarity is None else found.similarity < HELD:
                        yield f'{place}: {name} "{words}"'
