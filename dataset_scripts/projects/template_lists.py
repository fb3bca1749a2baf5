"""One of hassil's lists, as a slot's values."""

import json
import re
from itertools import islice

from dataset_scripts.projects.template import parsed
from embrace_core.catalogue import Catalogue
from embrace_core.errors import UserError
from embrace_core.rows import Json, Record
from embrace_core.slot_values import Entry, Listed, SlotValues, Typed
from embrace_core.written_values import LONGEST_NAME, attribute_text

MOST_NAMES_OF_A_PATTERN = 2000
# A wildcard that is called so holds things to list, of which "milk and eggs" is two. Any other is one text.
_ITEM = re.compile(r"(?i)(^|[_\W])items?$")


def values_of(stated: Record, names: tuple[str, str], rules: Record) -> SlotValues | None:
    """`names` are those of the list and of its slot. None is free text."""
    if "given" in stated:
        return Catalogue.parse({names[1]: stated["given"]}).slots[names[1]]
    if "values" in stated:
        return _listed(stated["values"], rules)
    if "range" in stated:
        low, high, times = int(stated["range"]["from"]), int(stated["range"]["to"]), stated["range"].get("multiplier")
        if low > high:
            raise ValueError(f'the range "{names[0]}" runs backwards')
        times = 1.0 if times is None else float(times)
        return Typed("number", low, high, int(times) if times.is_integer() else times)
    return Listed((), is_open=True) if any(map(_ITEM.search, names)) else None


def _names(pattern: str, rules: Record) -> list[str]:
    from hassil import Sentence
    from hassil.errors import HassilError
    from hassil.sample import sample_expression

    said = [pattern]
    if re.search(r"[(\[<|]", pattern):
        used = {name: Sentence(parsed(rule)) for name, rule in rules.items()} if "<" in pattern else {}
        try:
            said = list(islice(sample_expression(parsed(pattern), None, used), MOST_NAMES_OF_A_PATTERN + 1))
        except (HassilError, RecursionError):
            raise UserError(
                f'the value "{pattern[:60]}" names a list or a rule that gives no words.\n  Mend it.'
            ) from None
    if len(said) > MOST_NAMES_OF_A_PATTERN:
        raise UserError(f'the value "{pattern[:60]}" has more than {MOST_NAMES_OF_A_PATTERN:,} names.\n  Shorten it.')
    return [name for name in dict.fromkeys(" ".join(each.split()) for each in said) if 0 < len(name) <= LONGEST_NAME]


def _listed(values: Json, rules: Record) -> Listed:
    """With no `out`, each name stands for itself. Values of one `out` are one entry, unless their context differs."""
    names: dict[Entry, list[str]] = {}
    for value in values:
        value = value if isinstance(value, dict) else {"in": value}
        context = sorted((value.get("context") or {}).items())
        attributes = tuple((key, attribute_text(each)) for key, each in context if isinstance(each, str | int | float))
        for name in _names(str(value["in"]), rules):
            out = name if value.get("out") is None else value["out"]
            out = out if isinstance(out, str | int | float) else json.dumps(out)
            names.setdefault(Entry(attribute_text(out), (), attributes, out), []).append(name)
    entries: dict[str, Entry] = {}
    for entry, own in names.items():
        key = entry.id if entry.id not in entries else f"{entry.id} ({len(entries) + 1})"
        entries[key] = Entry(
            key, tuple(dict.fromkeys(own)), entry.attributes, None if entry.resolved == key else entry.resolved
        )
    return Listed(tuple(entries.values()))


def _parts(values: SlotValues) -> tuple[Listed, Typed | None]:
    return (values, values.otherwise) if isinstance(values, Listed) else (Listed(()), values)


def merged(left: SlotValues, right: SlotValues) -> SlotValues | None:
    """Both as one slot's values. None where they would read the same words in two ways."""
    (first, typed), (second, other_type) = _parts(left), _parts(right)
    if left == right:
        return left
    if first.is_open != second.is_open or (typed and other_type and typed != other_type):
        return None
    typed, entries = typed or other_type, dict(first.by_id)
    meanings = {name.casefold(): entry.id for entry in first.entries for name in entry.names}
    for entry in second.entries:
        known = entries.get(entry.id, entry)
        if known._replace(names=entry.names) != entry or any(
            meanings.get(name.casefold(), entry.id) != entry.id for name in entry.names
        ):
            return None
        entries[entry.id] = entry._replace(names=tuple(dict.fromkeys(known.names + entry.names)))
    numbers = [entry.value for entry in entries.values() if not isinstance(entry.value, str)]
    if typed and (first.is_open or typed.type_name != "number" or not all(map(typed.holds, numbers))):
        return None
    return Listed(tuple(entries.values()), first.is_open, typed)
