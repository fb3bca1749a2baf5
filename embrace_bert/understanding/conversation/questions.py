"""The default wording of what is asked back. An application may word it anew from `slot` and `options`."""

import re
from collections.abc import Sequence

from embrace_bert.understanding.candidates.resolution import MOST_ALTERNATIVES
from embrace_bert.understanding.candidates.resolver import Resolver
from embrace_bert.understanding.prediction import Question
from embrace_bert.understanding.slots import FoundSlot, ResolvedSlot
from embrace_core.languages import Language
from embrace_core.languages.conversation_words import conversation_words


def as_words(name: str) -> str:
    """Of a label or a slot, such as "card_arrival" or "PlayMusic"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def as_a_request(label: str | None, slots: Sequence[FoundSlot]) -> str:
    """As in "turn off, desk lamp"."""
    names = (slot.entry.names[0] if isinstance(slot, ResolvedSlot) and slot.entry else slot.words for slot in slots)
    return ", ".join(filter(None, (as_words(label or ""), *names)))


def for_slot(slot: str, resolver: Resolver, needs_year: bool = False) -> Question:
    wording, typed = conversation_words(resolver.language.code).questions, resolver.catalogue.type_of(slot)
    kind = "year" if needs_year else "slot" if typed is None else typed.type_name
    return {"slot": slot, "text": wording.get(kind, wording["typed"]).format(slot=as_words(slot))}


def which(words: str, language: Language) -> str:
    return conversation_words(language.code).questions["which"].format(words=words)


def for_choice(slot: str, options: Sequence[str], words: str, language: Language) -> Question:
    """Too many options are not read out."""
    wording = conversation_words(language.code).questions
    if len(options) > MOST_ALTERNATIVES - 1:
        return {"slot": slot, "options": list(options), "text": which(words, language)}
    text = wording["options"].format(others=", ".join(options[:-1]), last=options[-1])
    return {"slot": slot, "options": list(options), "text": text}


def for_yes_or_no(words: str, language: Language) -> Question:
    return {"text": conversation_words(language.code).questions["did_you_mean"].format(words=words)}
