"""The values that data offers by itself: other tools' lists, and the words that its slots hold."""

from collections.abc import Iterable, Mapping

from embrace_core.catalogue import Catalogue, Written, key_for
from embrace_core.languages import CODES, get_language
from embrace_core.rows import Row, spans_of, values_key
from embrace_core.slot_values import ANYTHING_ELSE
from embrace_core.typed import read_typed, types_of
from embrace_core.written_values import LONGEST_NAME

# A list while a reader gathers it: each id with its names so far.
Entries = dict[str, list[str]]


def add_names(entries: Entries, key: object, names: Iterable[object]) -> None:
    """For other tools' lists, whose unusable names are no reason to stop."""
    usable = [name for name in (str(name).strip() for name in names) if 0 < len(name) <= LONGEST_NAME]
    if usable:
        entries[str(key)] = list(dict.fromkeys([*entries.get(str(key), ()), *usable]))


def opened(entries: Entries) -> Entries:
    return entries | {ANYTHING_ELSE: []}


def _stands_for_a_type(key: str, words: str) -> bool:
    """As "19:45" does for "quarter to eight". But "1042" for "Bob" is an id in a list."""
    if any(map(str.isalpha, key)):
        return False
    languages = map(get_language, CODES)
    readings = (read_typed(words, name, language) for language in languages for name in types_of(language))
    return not key.isdigit() or any(reading is not None for reading in readings)


def offered_values(stated: Mapping[str, Written], rows: Iterable[Row]) -> Catalogue:
    """What a project states, with what its rows add.

    A slot gets a list if a row gives its words another `value`, or an id in `resolved`. Every list also takes in the
    words that its slot has in the rows, which would otherwise resolve to nothing.
    """
    lists = {slot: dict(entries) for slot, entries in stated.items() if isinstance(entries, dict)}
    plain = []
    for row in rows:
        for slot in spans_of(row):
            name = values_key(slot)
            if not isinstance(stated.get(key_for(name, stated) or ""), str):
                words, key = row["text"][slot["start"] : slot["end"]], slot.get("resolved", slot.get("value"))
                if isinstance(key, str) and not _stands_for_a_type(key, words):
                    names = [words] if "resolved" in slot else [key, words]
                    add_names(lists.setdefault(key_for(name, stated) or name, {}), key, names)
                else:
                    plain.append((name, words, key))
    for name in {name for name, _, key in plain if isinstance(key, int | float)} & lists.keys() - stated.keys():
        del lists[name]  # its numbers would be all that it knows
    wanted = {key_for(name, lists) for name, _, _ in plain}
    known = {
        slot: {name.casefold() for names in lists[slot].values() for name in names} for slot in lists if slot in wanted
    }
    for name, words, _ in plain:
        if (listed := key_for(name, lists)) and words.casefold() not in known[listed]:
            known[listed].add(words.casefold())
            add_names(lists[listed], words, [words])
    return Catalogue.parse({**stated, **lists}, "the data's values")
