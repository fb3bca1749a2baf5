"""The values that data offers by itself: other tools' lists, and the words that its slots hold."""

from collections.abc import Iterable, Mapping
from datetime import date

from embrace_core.catalogue import LONGEST_NAME, Catalogue, Entry, Listed, Typed, Written, key_for
from embrace_core.languages import CODES, get_language
from embrace_core.rows import Row
from embrace_core.typed import read_typed, types_of

# A list while a reader gathers it: each id with its names so far.
Entries = dict[str, list[str]]


def add_names(entries: Entries, key: object, names: Iterable[object]) -> None:
    """For other tools' lists, whose unusable names are no reason to stop."""
    usable = [name for name in (str(name).strip() for name in names) if 0 < len(name) <= LONGEST_NAME]
    if usable:
        entries[str(key)] = list(dict.fromkeys([*entries.get(str(key), ()), *usable]))


def _stands_for_a_type(key: str, words: str) -> bool:
    """As "19:45" does for "quarter to eight". But "1042" for "Bob" is an id in a list."""
    if any(map(str.isalpha, key)):
        return False
    languages = map(get_language, CODES)
    readings = (
        read_typed(words, name, language, date.today()) for language in languages for name in types_of(language)
    )
    return not key.isdigit() or any(reading is not None for reading in readings)


def offered_values(stated: Mapping[str, Written], rows: Iterable[Row]) -> Catalogue:
    """What a project states, with what its rows add.

    A slot gets a list if a row gives its words another `value`, or an id in `resolved`. Every list also takes in the
    words that its slot has in the rows, which would otherwise resolve to nothing.
    """
    lists = {slot: dict(entries) for slot, entries in stated.items() if isinstance(entries, dict)}
    plain = []
    for row in rows:
        for slot in row.get("slots") or ():
            if "start" in slot and not isinstance(stated.get(key_for(slot["name"], stated) or ""), str):
                words, key = row["text"][slot["start"] : slot["end"]], slot.get("resolved", slot.get("value"))
                if isinstance(key, str) and not _stands_for_a_type(key, words):
                    names = [words] if "resolved" in slot else [key, words]
                    add_names(lists.setdefault(key_for(slot["name"], stated) or slot["name"], {}), key, names)
                else:
                    plain.append((slot["name"], words))
    known = {slot: {name.casefold() for names in entries.values() for name in names} for slot, entries in lists.items()}
    for name, words in plain:
        if (listed := key_for(name, lists)) and words.casefold() not in known[listed]:
            known[listed].add(words.casefold())
            add_names(lists[listed], words, [words])
    return Catalogue({slot: _finished(gathered) for slot, gathered in {**stated, **lists}.items()})


def _finished(gathered: Written) -> Listed | Typed:
    if isinstance(gathered, str):
        return Typed(gathered)
    return Listed(tuple(Entry(key, tuple(names)) for key, names in gathered.items()))
