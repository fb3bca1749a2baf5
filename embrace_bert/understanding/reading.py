"""The best reading of an utterance: the slots on which the tagger and the values agree most.

Every stretch of words may be any slot. It scores the tagger's log probability plus the evidence of its value, and the
best set of stretches that do not overlap is found by dynamic programming.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np

from embrace_bert.models.spans import tidy
from embrace_bert.understanding.lists import NameIndex
from embrace_bert.understanding.resolver import Resolution, Resolver
from embrace_bert.understanding.stretches import MOST_UNITS, Place, StretchScores, Tagged
from perturbation_aug.rows import Span

# How many stretches are looked up for each slot, and how far behind the tagger's choice they may be.
MOST_TRIED, MOST_TRIED_IN_LONG_LIST, FURTHEST_BEHIND = 16, 5, 11.0


class Reading(NamedTuple):
    slots: list[Span]
    score: float


class _Stretch(NamedTuple):
    first: int
    stop: int
    gain: float
    slot: Span


@dataclass(frozen=True)
class Reader:
    slot_names: Sequence[str]
    marked_words: Collection[str]
    resolver: Resolver
    today: date

    def read(self, tagged: Tagged, allowed: Collection[str] | None) -> Reading:
        """`allowed` are the slots that the intent is known to take. The tagger's own slots are always considered."""
        if not tagged.units:
            return Reading([], 0.0)
        scores = StretchScores(tagged)
        ending: dict[int, list[_Stretch]] = defaultdict(list)
        for number, name in enumerate(self.slot_names):
            for stretch in self._stretches(scores, number, allowed is None or name in allowed):
                ending[stretch.stop].append(stretch)
        best: list[tuple[float, tuple[_Stretch, ...]]] = [(0.0, ())]
        for stop in range(1, len(tagged.units) + 1):
            options = [(best[last.first][0] + last.gain, (*best[last.first][1], last)) for last in ending[stop]]
            best.append(max([best[-1], *options], key=lambda option: option[0]))
        gain, chosen = best[-1]
        return Reading(self._joined(tagged.text, [each.slot for each in chosen]), gain + scores.without_slots)

    def _joined(self, text: str, slots: list[Span]) -> list[Span]:
        """A tagger may cut "1 hour 20 minutes" in two, and each part is a duration by itself."""
        kept: list[Span] = []
        for slot in slots:
            last = kept[-1] if kept and kept[-1]["name"] == slot["name"] else None
            if last and self.resolver.of(slot["name"]) == "duration" and text[last["end"] : slot["start"]].isspace():
                found = self.resolver.resolve(slot["name"], text[last["start"] : slot["end"]], self.today)
                if found.value is not None:
                    kept[-1] = _as_slot(slot["name"], text, (last["start"], slot["end"]), found, slot["score"])
                    continue
            kept.append(slot)
        return kept

    def _stretches(self, scores: StretchScores, number: int, may_add: bool) -> Iterator[_Stretch]:
        tagged, name = scores.tagged, self.slot_names[number]
        kind = self.resolver.of(name)
        own = {scores.units_of(slot): slot for slot in tagged.slots if slot["name"] == name}
        if kind is None:
            # With nothing to check it against, such a slot stands unless a value needs its words.
            yield from (_Stretch(*place, max(scores.gain(number, *place), 0.01), slot) for place, slot in own.items())
            return
        completed = dict(self._completed(scores, number, own)) if isinstance(kind, str) else {}
        places = dict.fromkeys(
            [*own, *completed, *(self._worth_trying(scores, number, kind) if may_add or own else ())]
        )
        for first, stop in places:
            span = tidy(tagged.text, tagged.units[first].start, tagged.units[stop - 1].end, self.marked_words)
            if span is not None and not (isinstance(kind, str) and _cuts_a_number(tagged.text, *span)):
                words = tagged.text[span[0] : span[1]]
                found = self.resolver.resolve(name, words, self.today)
                is_small_word = words.lower() in self.resolver.language.words["function_words"]
                if found.value is not None or (not is_small_word and (found.alternatives or (first, stop) in own)):
                    slot = _as_slot(name, tagged.text, span, found, scores.least_probability(number, first, stop))
                    gain = completed.get((first, stop)) or scores.gain(number, first, stop)
                    yield _Stretch(first, stop, gain + found.evidence, slot)

    def _completed(self, scores: StretchScores, number: int, own: Collection[Place]) -> Iterator[tuple[Place, float]]:
        """The start of a typed value is often a value too, as "an hour" is. The words that change it come for free."""
        text, units, name = scores.tagged.text, scores.tagged.units, self.slot_names[number]
        for first, stop in own:
            later = [
                slot["start"]
                for slot in scores.tagged.slots
                if slot["start"] >= units[stop - 1].end and slot["name"] != name
            ]
            values = set()
            for end in range(stop, min(first + MOST_UNITS, len(units)) + 1):
                words = text[units[first].start : units[end - 1].end]
                if (later and units[end - 1].end > later[0]) or (end > stop and words[-1] in ",;!?"):
                    break
                if (value := self.resolver.resolve(name, words, self.today).value) is not None and value not in values:
                    values.add(value)
                    yield (first, end), scores.gain(number, first, stop)

    def _worth_trying(self, scores: StretchScores, number: int, kind: str | NameIndex) -> list[Place]:
        """The stretches that the tagger finds least unlikely, and any that spell a whole name."""
        first, stop = scores.stretches
        behind = scores.behind(number)
        is_long = isinstance(kind, NameIndex) and kind.is_long
        nearest = np.argsort(behind, kind="stable")[: MOST_TRIED_IN_LONG_LIST if is_long else MOST_TRIED].tolist()
        chosen = [at for at in nearest if behind[at] < FURTHEST_BEHIND]
        if isinstance(kind, NameIndex):
            spelt = scores.spelt(self.resolver)
            chosen += [at for at, letters in enumerate(spelt) if letters in kind.whole_names]
        return [(int(first[at]), int(stop[at])) for at in chosen]


def _cuts_a_number(text: str, start: int, end: int) -> bool:
    """The "20" of "20:15" is a time too, but the wrong one."""
    edges = (text[max(start - 2, 0) : start + 1], text[end - 1 : end + 2])
    return any(re.fullmatch(r"\d[:.,]\d", edge) for edge in edges)


def _as_slot(name: str, text: str, span: tuple[int, int], found: Resolution, probability: float) -> Span:
    start, end = span
    slot: Span = {"name": name, "start": start, "end": end, "value": text[start:end]}
    slot["score"] = probability if found.similarity is None else found.similarity
    slot["resolved"] = found.value
    if found.alternatives:
        slot["alternatives"] = list(found.alternatives)
    return slot
