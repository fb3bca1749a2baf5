"""The short phrases that many rows share, from which a recogniser's prompt is put together.

A checkpoint quotes no utterance. So a phrase is short, stands in several different rows, is never a whole one, and
but for its first word, which is mostly a verb, has only common words.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean

from embrace_core.languages import Language
from embrace_core.rows import Row, spans_of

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

    def allows(self, words: Sequence[str]) -> bool:
        """In a script with no capitals there may be no spaces, and then a word is a whole clause."""
        said = words_of(" ".join(words))
        is_plain = all(word.replace("'", "").isalpha() and word != word.upper() for word in said)
        is_short = len(said) <= MOST_WORDS and tuple(said) not in self._utterances
        return is_plain and is_short and self._common.issuperset(said[1:])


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
