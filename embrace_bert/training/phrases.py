"""The words and short phrases that many rows share: for a recogniser's prompt, and to tell them from names.

A checkpoint quotes no utterance. So a phrase is short, stands in several different rows, is never a whole one, and
but for its first word, which is mostly a verb, has only common words.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean

from embrace_core.languages import Language
from embrace_core.rows import Row, spans_of
from embrace_core.utterance import Utterance

MOST_WORDS, LEAST_ROWS, MOST_OPENINGS = 4, 3, 12
COMMON = 2000  # words
USUAL = 0.1  # as a share of an intent's rows


def words_of(text: str) -> list[str]:
    return re.findall(r"[\w'’]+", text.lower().replace("’", "'"))


def _stretches(row: Row) -> Iterator[tuple[list[str], str]]:
    """The words before each slot, with its name. A row that has no slot gives all its words, with no name."""
    at, slots = 0, spans_of(row)
    for slot in slots:
        yield re.findall(r"[\w'’]+", row["text"][at : slot["start"]]), slot["name"]
        at = slot["end"]
    if not slots:
        yield re.findall(r"[\w'’]+", row["text"]), ""


def _distinct(rows: Sequence[Row]) -> list[Row]:
    return list({tuple(words_of(row["text"])): row for row in rows}.values())


class Discretion:
    """It says which phrases may be kept of these rows."""

    def __init__(self, rows: Iterable[Row], language: Language) -> None:
        self._utterances = {tuple(words_of(row["text"])) for row in rows}
        self._common = {
            *language.words["function_words"],
            *(language.common_words(COMMON) if language.has_lexicon else ()),
        }

    def is_common(self, word: str) -> bool:
        return word in self._common

    def allows(self, words: Sequence[str]) -> bool:
        """In a script with no capitals there may be no spaces, and then a word is a whole clause."""
        said = words_of(" ".join(words))
        is_plain = all(word.replace("'", "").isalpha() and word != word.upper() for word in said)
        is_short = len(said) <= MOST_WORDS and tuple(said) not in self._utterances
        return is_plain and is_short and self._common.issuperset(said[1:])


def frame_words_of(rows: Sequence[Row], discretion: Discretion) -> list[str]:
    """The words that stand outside the slots of several rows, and in fewer rows inside one."""
    outside, inside = Counter[str](), Counter[str]()
    for utterance in map(Utterance.from_row, _distinct([row for row in rows if "slots" in row])):
        words = [word for each in utterance.context_words for word in words_of(each.text)]
        outside.update({word for word in words if word == words[0] or discretion.is_common(word)})
        inside.update({word for slot in utterance.slots for word in words_of(utterance.value(slot))})
    shared = (word for word, count in outside.items() if count >= LEAST_ROWS and count > inside[word])
    return sorted(word for word in shared if discretion.allows([word]))


def openings_of(rows: Sequence[Row], discretion: Discretion) -> dict[str, str]:
    """The commonest first, each with the slot that mostly comes straight after it, or with ""."""
    following: dict[str, Counter[str]] = defaultdict(Counter)
    spelling: dict[str, str] = {}
    starts = []
    for row in _distinct(rows):
        words, slot = next(_stretches(row))
        lengths = [length for length in range(1, MOST_WORDS + 1) if length <= len(words)]
        kept = [words[:length] for length in lengths if discretion.allows(words[:length])]
        starts.append([" ".join(each).lower() for each in kept])
        for key, each in zip(starts[-1], kept, strict=True):
            spelling.setdefault(key, " ".join(each))
            following[key][slot if each == words else ""] += 1
    longest = Counter(
        shared[-1] for keys in starts if (shared := [key for key in keys if following[key].total() >= LEAST_ROWS])
    )
    return {spelling[key]: following[key].most_common(1)[0][0] for key, _ in longest.most_common(MOST_OPENINGS)}


def links_of(rows: Sequence[Row], discretion: Discretion) -> dict[str, str]:
    """The slots that often come after another, in their usual order, each with the words that mostly lead to it."""
    ranks: dict[str, list[float]] = defaultdict(list)
    before: dict[str, Counter[str]] = defaultdict(Counter)
    for row in _distinct(rows):
        stretches = list(_stretches(row))
        for rank, (words, slot) in enumerate(stretches):
            ranks[slot].append((rank + 0.5) / len(stretches))
            if rank and discretion.allows(words):
                before[slot][" ".join(words).lower()] += 1
    links: dict[str, str] = {}
    usual = [slot for slot, counts in before.items() if counts.total() >= USUAL * len(rows)]
    for slot in sorted(usual, key=lambda each: (fmean(ranks[each]), each)):
        shared = (words for words, count in before[slot].most_common() if count >= LEAST_ROWS)
        links[slot] = next((words for words in shared if not words or words not in links.values()), "")
    return links
