"""Caches for lists that may come again with the next request, bounded by their size, and for their answers."""

from collections.abc import Callable
from functools import lru_cache, partial
from threading import Lock
from types import MethodType
from typing import ParamSpec, TypeVar, cast
from weakref import proxy

from cachetools import LRUCache, cached

from embrace_core.slot_values import Listed

# In names. Each takes about 1 KB once it is indexed, and a list's recent answers as much as 500 of them.
ROOM, FOR_EACH_LIST = 40_000, 500
CHARACTERS_PER_NAME = 20

Given = ParamSpec("Given")
Kept = TypeVar("Kept")


def _size(kept: object) -> int:
    """A list that is larger than the cache stays in it alone."""
    listed = getattr(kept, "listed", kept)
    entries = listed.entries if isinstance(listed, Listed) else ()
    names = sum(1 + len(name) // CHARACTERS_PER_NAME for entry in entries for name in entry.names)
    return min(FOR_EACH_LIST + names + sum(len(entry.attributes) for entry in entries) // 4, ROOM)


def recent_lists(build: Callable[Given, Kept]) -> Callable[Given, Kept]:
    """For a function that gives a slot's values, or something with `listed`."""
    return cached(LRUCache(ROOM, _size), lock=Lock())(build)


def recent_answers(method: Callable[Given, Kept], count: int) -> Callable[Given, Kept]:
    """For a list's bound method. It does not keep the list alive, which only a slow full collection would then free."""
    bound = cast(MethodType, method)
    return cast(Callable[Given, Kept], lru_cache(count)(partial(bound.__func__, proxy(bound.__self__))))
