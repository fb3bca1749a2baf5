"""Learn a channel from a recogniser's logs."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise

from embrace_core.alignment import align_phones, align_words, word_errors
from embrace_core.errors import UserError
from embrace_core.languages import ENGLISH, Language
from embrace_core.languages.phones import PHONES
from embrace_core.rows import Row
from perturbation_aug.channel.channel import Channel, Counts

logger = logging.getLogger(__name__)


def logged_pairs(rows: Iterable[Row], name: str) -> Iterator[tuple[str, str]]:
    """What was said and what was heard, for the rows that have a reference."""
    used = skipped = 0
    for row in rows:
        if "reference" in row:
            used += 1
            yield row["reference"], row["text"]
        else:
            skipped += 1
    if not used:
        raise UserError(
            f'{name} has no "reference" column.\n  Give each row what was really said, beside the recogniser\'s "text".'
        )
    if skipped:
        logger.warning("%d rows of %s have no reference, and are not used.", skipped, name)


def fit_channel(logs: Iterable[tuple[str, str]], language: Language = ENGLISH) -> Channel:
    """`logs` holds pairs of what was said and what was heard."""
    words: dict[str, Counter[str]] = defaultdict(Counter)
    pairs: dict[str, Counter[str]] = defaultdict(Counter)
    phones: dict[str, Counter[str]] = defaultdict(Counter)
    rows = edits = length = 0
    for reference, transcript in logs:
        wrong, size = word_errors(reference, transcript, language)
        rows, edits, length = rows + 1, edits + wrong, length + size
        said = language.say(reference).split()
        heard = [word for token in transcript.lower().split() if (word := token.strip('.,;:!?"|'))]
        outcomes = [" ".join(group) for group in align_words(said, heard, language)]
        for word, outcome in zip(said, outcomes, strict=True):
            words[word][outcome] += 1
        for two_said, two_heard in zip(pairwise(said), pairwise(outcomes), strict=True):
            pairs[" ".join(two_said)][" | ".join(two_heard)] += 1
        _count_phones(language.pronounce(" ".join(said)), language.pronounce(" ".join(heard)), phones)
    once = [word not in outcomes for word, outcomes in words.items() if outcomes.total() == 1]
    error_rate = edits / max(length, 1)
    return Channel(
        rows=rows,
        word_error_rate=round(error_rate, 4),
        unseen_error_rate=round((sum(once) + min(error_rate, 1)) / (len(once) + 1), 4),
        words=_sorted(words),
        pairs=_sorted({said: heard for said, heard in pairs.items() if heard.total() > 1}),
        phones=_sorted(phones),
    )


def _count_phones(said: str, heard: str, counts: dict[str, Counter[str]]) -> None:
    matched = dict(align_phones(said, heard))
    names = [PHONES[ord(phone) - ord("A")] for phone in heard]
    for at, phone in enumerate(said):
        counts[PHONES[ord(phone) - ord("A")]][names[matched[at]] if at in matched else ""] += 1
    for at in sorted(set(range(len(heard))).difference(matched.values())):
        counts[""][names[at]] += 1


def _sorted(table: Mapping[str, Counter[str]]) -> Counts:
    return {said: dict(table[said].most_common()) for said in sorted(table)}
