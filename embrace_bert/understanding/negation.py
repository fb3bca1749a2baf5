"""Whether an utterance forbids or takes back what it names. The user's data has the last word."""

import re
from collections.abc import Iterable

from embrace_bert.understanding.knowledge import IntentFacts
from perturbation_aug.languages import Language
from perturbation_aug.rows import Span

PROHIBITION, WITHDRAWAL, EXCEPTION, OTHER = "prohibition", "withdrawal", "exception", "other"
READ = 400  # characters at each end of a text


def outside_slots(text: str, slots: Iterable[Span]) -> str:
    """In lower case, with "0" for each slot and a comma for each mark. A song's title negates nothing."""
    for slot in sorted(slots, key=lambda slot: -slot["start"]):
        text = f"{text[: slot['start']]} 0 {text[slot['end'] :]}"
    text = text if len(text) <= 2 * READ else f"{text[:READ]}, {text[-READ:]}"
    text = re.sub(r"[^\w',]+", " ", re.sub(r"[.;:!?…–—]|\s-\s", ",", text.lower().replace("’", "'")))
    return re.sub(r"( ?,)+ ?", ", ", text).strip(", ")


def kind_of_negation(plain: str, language: Language) -> str | None:
    """`plain` is what `outside_slots` gave."""
    words = language.words
    for pattern in words["harmless"]:
        plain = re.sub(pattern, "0", plain)
    kinds = {WITHDRAWAL: words["withdrawals"], PROHIBITION: words["prohibitions"], EXCEPTION: words["exceptions"]}
    for kind, patterns in kinds.items():
        if any(re.search(pattern, plain) for pattern in patterns):
            return kind
    return OTHER if any(map(language.negates, re.findall(r"[\w']+", plain))) else None


def content_words(plain: str, language: Language) -> list[str]:
    return [word for word in re.findall(r"[^\W\d]+(?:'\w+)?", plain) if word not in language.words["function_words"]]


def is_negated(plain: str, facts: IntentFacts | None, negation_is_common: bool, language: Language) -> bool:
    kind = kind_of_negation(plain, language)
    if kind is None or (kind == OTHER and negation_is_common):  # as in complaints: "my card is not working"
        return False
    if facts is None or not ({kind} if kind != OTHER else {OTHER, PROHIBITION}) & set(facts.negations):
        return True
    # "Don't wake me" may be an example of cancelling an alarm, but "don't cancel the alarm" still forbids it.
    return kind not in (OTHER, EXCEPTION) and not set(facts.plain_openers).isdisjoint(content_words(plain, language))
