"""What "it" and "them" stand for: the things of earlier commands, if this intent takes them."""

from collections.abc import Sequence
from dataclasses import replace

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.checks.objection import Objection, quote
from embrace_bert.understanding.conversation.completing import Attempt, Outcome, resolver_for
from embrace_bert.understanding.conversation.context import Draft
from embrace_bert.understanding.decision import Act
from embrace_bert.understanding.knowledge import IntentFacts
from embrace_bert.understanding.slots import FoundSlot, ResolvedSlot
from embrace_core.languages.conversation_words import conversation_words
from embrace_core.rows import Json
from embrace_core.slot_values import KIND, Entry

Slots = tuple[tuple[str, Json], ...]


def _entry(name: str, value: Json, draft: Draft, request: Candidates) -> Entry | None:
    index = resolver_for(draft, request).index_of(name)
    if index is None:
        return None
    entry = index.listed.by_id.get(value) if isinstance(value, str) else None
    return entry or next((each for each in index.listed.entries if each.value == value), None)


def takes(facts: IntentFacts, name: str, entry: Entry, earlier: IntentFacts | None, request: Candidates) -> bool:
    """By its kind. With none, each intent whose rows name it, or else the earlier one, must share things with this."""
    index = request.every_list.using(facts.sense.lists).index_of(name)
    if index is None or not all(each.holds(entry) for each in facts.conditions_on(name, index.listed)):
        return False
    own, theirs = (set(each.named.get(name, ()) if each else ()) for each in (facts, earlier))
    if KIND in dict(entry.attributes) or not own or entry.id in own:
        return True
    naming = [ids for each in request.knowledge.intents.values() if entry.id in (ids := each.named.get(name, ()))]
    return all(not own.isdisjoint(ids) for ids in naming or [list(theirs)])


def thing_in(last: Draft, facts: IntentFacts, said: Sequence[FoundSlot], request: Candidates) -> Slots | None:
    """The slots of an earlier command that say what it was done to. None where this intent takes no such thing."""
    earlier, names = request.knowledge.facts_of(last.sense), {slot.name for slot in said}
    catalogue, thing = resolver_for(last, request).catalogue, []
    for name, value in last.slots:
        is_listed = name in catalogue.lists and catalogue.type_of(name) is None
        if is_listed and name not in names and facts.has_use_for(name, catalogue):
            entry = _entry(name, value, last, request)
            if entry is None or not (name not in facts.slots or takes(facts, name, entry, earlier, request)):
                return None
            thing.append((name, value))
    return tuple(thing) or None


def with_pronoun(attempt: Attempt, last: Sequence[Draft], threshold: float) -> Outcome | None:
    """For a request that lacks a slot. It must have a verb or a value of its own: "I like it" has neither."""
    request, facts, words = attempt.request, attempt.facts, conversation_words(attempt.request.language.code)
    one, several = (request.wording.find(each) for each in (words.it, words.them))
    if facts is None or not (one or several) or (request.lacks_deciding_word and not attempt.said):
        return None
    found = [thing_in(each, facts, attempt.said, request) for each in last]
    things = [each for at, each in enumerate(found) if each is not None and each not in found[:at]]
    if not things or (several and None in found):
        return None
    if things[1:] and not several:
        entries = [_entry(*each[0], attempt.draft, request) for each in things if len(each) == 1]
        if len(entries) < len(things) or len({each[0][0] for each in things}) > 1:
            return None
        place = one or request.everything
        objection = Objection("unresolved", place, f"{quote(request.text, place)} could be one of several.")
        return attempt.choosing(things[0][0][0], list(filter(None, entries)), request.text[slice(*place)], objection)
    drafts = [attempt.draft._replace(slots=(*attempt.draft.without(*dict(each)).slots, *each)) for each in things]
    if drafts[1:] and any(replace(attempt, draft=each).outcome(threshold, attempt.said).waiting for each in drafts):
        return None
    values = tuple((slot.name, slot.value if isinstance(slot, ResolvedSlot) else slot.words) for slot in attempt.said)
    others = tuple(each._replace(slots=(*values, *each.slots)) for each in drafts[1:])
    return replace(attempt, draft=drafts[0], after=(*others, *attempt.after)).outcome(threshold, attempt.said)


def with_an_optional_thing(request: Candidates, alone: Act, last: Sequence[Draft], threshold: float) -> Outcome | None:
    """ "Turn it down" is whole by itself, and then means any speaker. After "turn on the lamp", it does not."""
    facts, words = request.facts, conversation_words(request.language.code)
    if not last or facts is None or facts.is_a_question or len(alone.commands) > 1:
        return None
    pronoun = request.wording.find([*words.it, *words.them])
    if pronoun is None or any(each.holds(pronoun) for each in request.reading.harmless):
        return None
    if any(slot.name not in facts.required_slots for slot in request.names):
        return None  # it names a thing of its own
    listed = request.resolver.catalogue.lists.keys() - {slot.name for slot in request.slots}
    things = [name for name, _ in last[-1].slots if name in facts.slots and name in listed]
    if not things:
        return None
    draft = Draft(request.reading.label, request.sense, alone.commands[0]["score"], tuple(request.unsaid.items()))
    attempt = Attempt(request, draft, request.kept_slots)
    return (with_pronoun(attempt, last, threshold) or attempt.asking(things[:1]))._replace(said=None)
