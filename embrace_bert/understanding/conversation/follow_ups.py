"""An utterance that leans on the commands before it: "turn it off", "and the radio", "make it 50"."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.checks.objection import Objection, quote
from embrace_bert.understanding.conversation.completing import Attempt, Outcome, resolver_for
from embrace_bert.understanding.conversation.context import Draft
from embrace_bert.understanding.conversation.questions import as_a_request
from embrace_bert.understanding.conversation.replies import after_all, cores_of, hesitations, opening
from embrace_bert.understanding.decision import declined_for
from embrace_bert.understanding.knowledge import IntentFacts
from embrace_bert.understanding.slots import FoundSlot, Place, ResolvedSlot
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


def _thing_in(last: Draft, facts: IntentFacts, said: Sequence[FoundSlot], request: Candidates) -> Slots | None:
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
    found = [_thing_in(each, facts, attempt.said, request) for each in last]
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


def _value_in(place: Place, name: str, draft: Draft, request: Candidates, now: datetime) -> ResolvedSlot | None:
    text, resolver = request.text, resolver_for(draft, request)
    for core in cores_of(text[place.start :], request.language):
        core = Place(core.start + place.start, core.end + place.start)
        found = resolver.resolve(name, text[core.start : core.end], now) if resolver.catalogue.of(name) else None
        if found and found.value is not None and (found.is_exact or found.entry is None):
            slot = found.as_slot(name, text, core, 1.0)
            return slot if isinstance(slot, ResolvedSlot) else None
    return None


def _replaced(last: Draft, slot: ResolvedSlot, request: Candidates) -> Draft | None:
    """Without what the new value takes the place of. None where that is not clear."""
    facts, catalogue = request.knowledge.facts_of(last.sense), resolver_for(last, request).catalogue
    names = [name for name, _ in last.slots]
    if facts is None or (slot.entry and not takes(facts, slot.name, slot.entry, facts, request)):
        return None
    if slot.entry is None:
        return last
    narrowed = [name for name in names if slot.name in catalogue.narrowers_of(name)]
    if narrowed and slot.name in names:
        return None  # "the lamp in the hall", then "and the attic": that lamp, or all of the attic?
    rivals = facts.lone_slots if slot.name in facts.lone_slots else ()
    return last.without(*narrowed, *catalogue.narrowers_of(slot.name), *rivals)


def _with_another_intent(last: Draft, place: Place, request: Candidates, now: datetime) -> Attempt | None:
    """ "Make it 50", after "turn on the lamp": the one intent that takes such a value for that thing."""
    found = []
    for sense, facts in request.knowledge.intents.items():
        draft = Draft(request.knowledge.label_of(sense), sense, last.score, tuple(facts.sense.fixed.items()))
        typed = (name for name in facts.slots if resolver_for(draft, request).catalogue.type_of(name))
        slot = next(filter(None, (_value_in(place, name, draft, request, now) for name in typed)), None)
        if slot and (thing := _thing_in(last, facts, [slot], request)):
            found.append(Attempt(request, draft._replace(slots=(*draft.without(*dict(thing)).slots, *thing)), [slot]))
    return found[0] if len(found) == 1 else None


def repeated_with_a_value(
    request: Candidates, last: Sequence[Draft], now: datetime, threshold: float
) -> Outcome | None:
    """ "What about the radio?" repeats a question, and asks back before it repeats an action."""
    text, language, words = request.text, request.language, conversation_words(request.language.code)
    start = after_all(text, [*(each for each in hesitations(language) if each not in words.continuing), *words.no[:1]])
    continuing = after_all(text, words.continuing, start)
    wondering = opening(text, words.wondering, continuing)
    if wondering == start or len({each.label for each in last}) != 1 or not re.search(r"\w", text[wondering:]):
        return None
    place, facts = Place(wondering, len(text)), request.knowledge.facts_of(last[-1].sense)
    had = [name for name, _ in last[-1].slots]
    names = sorted(facts.slots if facts else (), key=lambda name: name not in had)
    slot = next(filter(None, (_value_in(place, name, last[-1], request, now) for name in names)), None)
    if slot is None:
        attempt = _with_another_intent(last[0], place, request, now) if len(last) == 1 else None
    else:
        drafts = [_replaced(each, slot, request) for each in (last[-1:] if slot.entry else last)]
        if drafts[0] is None:
            objection = Objection("unsure", slot.place, f"It is not clear what to do with {quote(text, slot.place)}.")
            return Outcome(declined_for(request, "no_verb", objection))
        others = (
            each._replace(slots=(*each.without(slot.name).slots, (slot.name, slot.value)))
            for each in drafts[1:]
            if each
        )
        attempt = Attempt(request, drafts[0], [slot], after=tuple(others))
    if attempt is None or not facts:
        return None
    if wondering > continuing and not facts.is_a_question:
        words_said = as_a_request(attempt.draft.label, attempt.said)
        objection = Objection("unsure", request.everything, "This may only wonder, and not ask for it.")
        return attempt.confirming(words_said, objection, "confidence")
    return attempt.outcome(threshold)
