"""Whether the data has intents for "yes" and "no". Their rows say so little that any stray word would pass for one."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import pairwise

from embrace_bert.understanding.conversation.replies import Reply, hesitations, opening, reply_in
from embrace_core.languages import Language
from embrace_core.languages.conversation_words import conversation_words
from embrace_core.rows import Row

PLAIN_SHARE, LEAST_PLAIN = 0.25, 3  # of an intent's rows, that are nothing but the reply


def _intent_for(reply: Reply, rows: Sequence[Row], language: Language) -> str | None:
    """Some row must have the very word, as "go on" may also resume the music."""
    word = getattr(conversation_words(language.code), reply)[:1]
    likely = {row.get("label") for row in rows if opening(row["text"], word)}
    own = [row for row in rows if "label" in row and row["label"] in likely]
    sizes = Counter(row["label"] for row in own)
    plain = Counter(row["label"] for row in own if reply_in(row["text"], language) == reply)
    enough = (label for label, count in plain.most_common() if count >= max(PLAIN_SHARE * sizes[label], LEAST_PLAIN))
    return next(enough, None)


@dataclass(frozen=True)
class Consent:
    yes: str  # the intent
    known: Mapping[str, str]  # the language's ways to say yes and no that no row has, each with its intent
    said: Set[str]  # the rows' texts, as spoken


def consent_in(rows: Sequence[Row], language: Language) -> Consent | None:
    """None for data with no intent for "yes"."""
    if (yes := _intent_for("yes", rows, language)) is None:
        return None
    words, said = conversation_words(language.code), {language.say(row["text"]) for row in rows}
    groups = ((yes, words.yes), (_intent_for("no", rows, language), words.no))
    known = {text: label for label, texts in groups if label for text in texts if language.say(text) not in said}
    return Consent(yes, known, said)


def short_talk(consent: Consent, language: Language) -> list[str]:
    """Hesitations and the like, and each word and pair of words of the built-in sentences: all but a yes, or a row."""
    words = conversation_words(language.code)
    found = [*words.no, *words.never_mind, *words.hold_on, *words.hedging, *hesitations(language)]
    for sentence in (*language.background["requests"], *language.background["talk"]):
        said = re.findall(r"[\w']+", sentence.lower())
        found += [*said, *map(" ".join, pairwise(said))]
    taken = {*map(language.say, consent.known), *consent.said}
    new = (text for text in dict.fromkeys(found) if language.say(text) not in taken)
    return [text for text in new if reply_in(text, language) != "yes"]
