"""The text that Whisper takes for what was said just before, so that it expects the user's words."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, cycle, zip_longest
from typing import NamedTuple

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.conversation.context import Context
from embrace_bert.understanding.knowledge import IntentFacts, Knowledge
from embrace_bert.understanding.slots import FoundSlot
from embrace_core.catalogue import Catalogue, key_for
from embrace_core.slot_values import Entry

# In tokens. Whisper takes 223, and the words that join the names need some.
FOR_NAMES, FOR_OPENINGS = 150, 45
LONGEST_NAME = 80  # characters
MOST_CANDIDATES, LONGEST_LEAD_IN = 5, 4  # entries, and words

Count = Callable[[str], int]


class Prompt(NamedTuple):
    """`left_out` has the keys of the lists that were too long for it."""

    text: str = ""
    left_out: frozenset[str] = frozenset()


def _words(text: str) -> set[str]:
    return set(re.findall(r"[\w'’]+", text.casefold()))


def _names(entries: Iterable[Entry]) -> Iterator[str]:
    """One that looks like a special token would steer Whisper."""
    return (name for entry in entries for name in entry.names if len(name) <= LONGEST_NAME and "<|" not in name)


def _covering(names: Iterable[str], known: set[str], count: Count, room: int) -> list[str] | None:
    """Few names that between them have all their words that are not `known`. None if those do not fit in `room`.

    A list is in a prompt whole or not at all: a part of it would draw every name to those few.
    """
    left, wanted = {}, set()
    for name in names:
        left[name] = _words(name) - known
        wanted |= left[name]
        if len(wanted) > room:
            return None
    chosen = []
    while wanted:
        chosen.append(max(left, key=lambda name: (len(left[name] & wanted), -len(name))))
        wanted -= left[chosen[-1]]
    return chosen if sum(count(name) + 1 for name in chosen) <= room else None


def _rare_words(names: Iterable[str], count: Count) -> Iterator[str]:
    """Those that Whisper has no one token for."""
    seen = set()
    for word in chain.from_iterable(re.findall(r"[\w'’]+", name) for name in names):
        if word not in seen:
            seen.add(word)
            yield from [word] if min(count(word), count(word.lower())) > 1 else []


def _names_by_list(lists: Iterable[Sequence[Entry]], count: Count) -> Iterator[list[str] | None]:
    """The earlier lists have the first claim on the room. Where the names do not fit, their rare words may."""
    known, room = set[str](), FOR_NAMES
    for entries in lists:
        chosen = _covering(_names(entries), known, count, room)
        if chosen is None:
            chosen = _covering(_rare_words(_names(entries), count), known, count, room)
        known.update(*map(_words, chosen or ()))
        room -= sum(count(name) + 1 for name in chosen or ())
        yield chosen


def _openings(intents: Sequence[IntentFacts], count: Count) -> Iterator[tuple[str, IntentFacts]]:
    """Of each intent in turn, those that bring a new word."""
    each_in_turn = zip_longest(*([(opening, facts) for opening in facts.openings] for facts in intents))
    known, room = set[str](), FOR_OPENINGS
    for opening, facts in filter(None, chain.from_iterable(each_in_turn)):
        if _words(opening) - known and count(opening) < room:
            known |= _words(opening)
            room -= count(opening) + 1
            yield opening, facts


def _as_sentence(words: Iterable[str]) -> str:
    text = " ".join(filter(None, words))
    return f"{text[:1].upper()}{text[1:]}."


def _sentence(opening: str, facts: IntentFacts, names: Mapping[str, list[str]], left: Mapping[str, list[str]]) -> str:
    """It uses up the names that it takes from `left`. So that it is a whole request, it may say one name again."""
    words = [opening]
    slots = [slot for slot in dict.fromkeys((facts.openings[opening], *facts.links)) if slot]
    keys = {slot: key for slot in slots if (key := key_for(facts.sense.lists.get(slot, slot), names))}
    for slot, key in keys.items():
        if left[key] or slot in facts.required_slots:
            name = left[key].pop() if left[key] else names[key][len(opening) % len(names[key])]
            words += [facts.links.get(slot, "") if words[1:] else "", name]
    return _as_sentence(words)


def prompt_for(knowledge: Knowledge, catalogue: Catalogue, context: Context, count: Count) -> Prompt:
    """Requests as the rows open them, filled with names from the lists. What was just asked for comes last."""
    lists, waiting = catalogue.lists, context.waiting
    facts = knowledge.facts_of(waiting.draft.sense if waiting else context.label)
    keys = (key_for(facts.sense.lists.get(slot, slot) if facts else slot, lists) for slot in context.asked)
    asked = [key for key in keys if key is not None]
    among = waiting.among if waiting else ()
    options = [lists[key].by_id[each] for key in asked for each in among if each in lists[key].by_id]
    others = sorted(lists.keys() - asked, key=lambda key: (len(lists[key].entries), key))
    ordered = list(dict.fromkeys([*asked, *others]))
    of_options, *of_lists = _names_by_list([options, *(lists[key].entries for key in ordered)], count)
    names = {key: chosen for key, chosen in zip(ordered, of_lists, strict=True) if chosen}
    answers = [*(of_options or ()), *(name for key in asked for name in names.pop(key, ()))]
    left = {key: list(each) for key, each in names.items()}
    sentences = [_sentence(*each, names, left) for each in _openings(list(knowledge.intents.values()), count)]
    rest = ", ".join(chain.from_iterable(left.values()))
    return Prompt(
        " ".join([*([f"{rest}."] if rest else []), *sentences, *(f"{name}." for name in reversed(answers))]),
        frozenset(key for key, chosen in zip(ordered, of_lists, strict=True) if chosen is None),
    )


def _lead_ins(request: Candidates, slot: FoundSlot, is_asked: bool) -> list[str]:
    """Words to put before a name. With none, Whisper would take the verb for a part of it."""
    heard = " ".join(request.text[: slot.start].split()[-LONGEST_LEAD_IN:])
    usual = [each for each, name in (request.facts.openings if request.facts else {}).items() if name == slot.name]
    return [heard] if is_asked or not usual else usual


def with_candidates(prompt: Prompt, request: Candidates, asked: Sequence[str]) -> str | None:
    """For a second hearing: the prompt, and of the lists that it left out, the names nearest to what was first heard.

    None if nothing was heard for those lists, or only a name that has no rival.
    """
    wanted = [
        (slot.name, slot.heard or ((slot.words, 1.0),), _lead_ins(request, slot, slot.name in asked))
        for slot in request.slots
    ]
    wanted += [
        (name, ((request.text, 1.0),), [""]) for name in asked if all(slot.name != name for slot in request.slots)
    ]
    left_out, sentences = [request.every_list.indexes[key] for key in prompt.left_out], list[str]()
    for name, heard, lead_ins in wanted:
        index = request.resolver.index_of(name)
        entries = index.nearest_few(heard, MOST_CANDIDATES) if index and index in left_out else []
        if entries[1:] or (index and entries and not index.has_name(heard[0][0])):
            nearest = list(_names(entries))[: 2 * MOST_CANDIDATES]
            sentences += reversed(list(map(_as_sentence, zip(cycle(lead_ins), nearest))))
    return " ".join([prompt.text, *sentences]).strip() if sentences else None
