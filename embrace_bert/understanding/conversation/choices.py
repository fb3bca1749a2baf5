"""Which of the options that were offered an answer names: by a part of its name, an attribute, or its place."""

from collections.abc import Sequence

from embrace_bert.understanding.candidates.naming import own_attributes
from embrace_bert.understanding.candidates.narrowing import names_of
from embrace_bert.understanding.candidates.resolution import Directory, Hearing, Resolution
from embrace_bert.understanding.conversation.answers import Answer
from embrace_bert.understanding.conversation.context import Waiting
from embrace_bert.understanding.slots import FoundSlot, Place
from embrace_core.languages import Language
from embrace_core.languages.conversation_words import conversation_words
from embrace_core.slot_values import Entry, Listed
from embrace_core.typed import read_typed

AMONG_OPTIONS = Hearing(name=4.0, near=-2.5)  # a part of a name is then as likely as the whole


def chosen(answer: Answer, waiting: Waiting) -> FoundSlot | None:
    """It is unresolved where several are still left. None where the answer is about none of them."""
    name, text = answer.asked[0], answer.request.text
    index = answer.resolver.index_of(name)
    entries = [index.listed.by_id[key] for key in waiting.among if key in index.listed.by_id] if index else []
    cores = answer.cores(text)
    if not entries or not cores or index is None or answer.is_negated:
        return None
    options, said = _with_their_attributes(entries, answer), [text[core.start : core.end] for core in cores]
    named = [at for at, words in enumerate(said) if options.has_name(words)]
    if not named and any(map(index.has_name, said)):
        return None  # the whole name of another entry
    is_whole = waiting.is_read_out and len(entries) == len(waiting.among)
    if not named and is_whole and (found := _by_place(cores[-1], entries, answer)):
        return found.as_slot(name, text, cores[-1], 1.0)
    at = named[0] if named else len(cores) - 1
    others = [each.text for each in answer.request.reading.tagged[1:]] if not named else []
    heard = [said[at], *(each[place.start : place.end] for each in others for place in answer.cores(each)[-1:])]
    found = options.look_up(tuple((words, 1 / len(heard)) for words in heard), (), AMONG_OPTIONS)
    if not all(said[at].lower() in " ".join(each.names).lower() for each in found.tied):
        return None  # a faint likeness to several says nothing
    own = {entry.id: entry for entry in entries}
    found = found._replace(entry=found.entry and own[found.entry.id], tied=tuple(own[each.id] for each in found.tied))
    return found.as_slot(name, text, cores[at], 0.0) if found.entry or found.tied else None


def _with_their_attributes(entries: Sequence[Entry], answer: Answer) -> Directory:
    """ "The kitchen one" and "the kitchen lamp" name the lamp in the kitchen."""
    resolver, renamed = answer.resolver, []
    for entry, own in zip(entries, own_attributes(entries), strict=True):
        values = sorted({each for key, value in own for each in names_of(key, value, resolver)})
        both = [f"{value} {name}" for value in values for name in entry.names]
        renamed.append(entry._replace(names=(*entry.names, *values, *both)))
    return Directory(Listed(tuple(renamed)), resolver.language)


def place_in(words: str, language: Language) -> int | None:
    """Counted from 1, and -1 for the last."""
    if words.lower() in conversation_words(language.code).last:
        return -1
    place = read_typed(words, "ordinal", language) if language.has_words else None
    return place if isinstance(place, int) and place > 0 else None


def _by_place(core: Place, entries: Sequence[Entry], answer: Answer) -> Resolution | None:
    place = place_in(answer.request.text[core.start : core.end], answer.request.language)
    if place is None or place > len(entries):
        return None
    place = len(entries) if place < 0 else place
    return Resolution(entries[place - 1].value, 0, 1.0, entry=entries[place - 1])
