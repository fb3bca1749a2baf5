"""What to call some entries, for a person who must choose."""

from collections.abc import Sequence

from embrace_core.slot_values import Entry


def own_attributes(entries: Sequence[Entry]) -> list[list[tuple[str, str]]]:
    """For each, those that not all of them have."""
    shared = set.intersection(*(set(entry.attributes) for entry in entries))
    return [[each for each in entry.attributes if each not in shared] for entry in entries]


def told_apart(entries: Sequence[Entry]) -> list[str]:
    """By their names, or else with the attributes in which they differ, or else by their ids."""
    own = [", ".join(value for _, value in each) for each in own_attributes(entries)]
    names = [entry.names[0] for entry in entries]
    described = [f"{name} ({more})" if more else name for name, more in zip(names, own, strict=True)]
    return next((each for each in (names, described) if len(set(each)) == len(each)), [each.id for each in entries])
