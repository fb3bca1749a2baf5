"""Among very many pronunciations, find the few that share the most pairs of neighbouring sounds with another."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from embrace_core.languages.phones import CLASS_OF

# Of a very long list, only the rarest pairs are counted, until they have been seen so often. The best of that count
# are then compared in full.
MOST_COUNTED, COMPARED_IN_FULL = 20_000, 1500
_CODES = {each: number for number, each in enumerate([" ", *dict.fromkeys(CLASS_OF.values())], 1)}
_BASE = len(_CODES) + 1  # the letters of another script share these codes


def _pairs(phones: str) -> set[int]:
    codes = [_CODES.get(each) or ord(each) % _BASE for each in f" {phones.translate(CLASS_OF)} "]
    return {left * _BASE + right for left, right in pairwise(codes)}


def _as_bits(pairs: set[int]) -> bytes:
    return sum(1 << pair for pair in pairs).to_bytes(32, "little")


class SoundSearch:
    def __init__(self, pronunciations: Sequence[str]) -> None:
        places: dict[int, array[int]] = defaultdict(lambda: array("i"))
        bits = bytearray()
        for at, phones in enumerate(pronunciations):
            bits += _as_bits(pairs := _pairs(phones))
            for pair in pairs:
                places[pair].append(at)
        self._places = {pair: np.array(found, np.int32) for pair, found in places.items()}
        self._bits = np.frombuffer(bits, np.uint64).reshape(-1, 4)
        self._sizes = np.bitwise_count(self._bits).sum(1)

    def nearest(self, heard: Sequence[str], count: int) -> list[int]:
        pairs = set().union(*map(_pairs, heard))
        found = sorted((self._places[pair] for pair in sorted(pairs) if pair in self._places), key=len)
        if not found:
            return []
        rarest = found[: max(bisect_left(list(accumulate(map(len, found))), MOST_COUNTED), 2)]
        places, shared = np.unique(np.concatenate(rarest), return_counts=True)
        places = places[_highest(shared, COMPARED_IN_FULL)]
        shared = np.bitwise_count(self._bits[places] & np.frombuffer(_as_bits(pairs), np.uint64)).sum(1)
        return places[_highest(shared / (self._sizes[places] + len(pairs)), count)].tolist()


def _highest(values: np.ndarray, count: int) -> np.ndarray:
    return np.argpartition(-values, count)[:count] if len(values) > count else np.arange(len(values))
