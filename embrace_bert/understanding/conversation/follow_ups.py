"""An utterance that repeats the commands before it with another value: "and the radio", "make it 50"."""

import re
from collections.abc import Sequence
from datetime import datetime

from embrace_bert.understanding.candidates.candidates import Candidates
from embrace_bert.understanding.checks.objection import Objection, quote
from embrace_bert.understanding.conversation.completing import Attempt, Outcome, resolver_for
from embrace_bert.understanding.conversation.context import Draft
from embrace_bert.understanding.conversation.pronouns import takes, thing_in
from embrace_bert.understanding.conversation.questions import as_a_request
from embrace_bert.understanding.conversation.replies import after_all, cores_of, hesitations, is_hedged, opening
from embrace_bert.understanding.decision import declined_for
from embrace_bert.understanding.slots import Place, ResolvedSlot
from embrace_core.languages.conversation_words import conversation_words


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
        if slot and (thing := thing_in(last, facts, [slot], request)):
            found.append(Attempt(request, draft._replace(slots=(*draft.without(*dict(thing)).slots, *thing)), [slot]))
    return found[0] if len(found) == 1 else None


def repeated_with_a_value(
    request: Candidates, last: Sequence[Draft], now: datetime, threshold: float
) -> Outcome | None:
    """ "What about the radio?" repeats a question, and asks back before it repeats an action."""
    text, language, words = request.text, request.language, conversation_words(request.language.code)
    start = after_all(text, [*(each for each in hesitations(language) if each not in words.continuing), *words.no[:1]])
    joining = after_all(text, words.continuing, start)
    continuing = opening(text, words.changing, joining)
    wondering = opening(text, words.wondering, continuing)
    if wondering == start or len({each.label for each in last}) != 1 or not re.search(r"\w", text[wondering:]):
        return None
    place, facts = Place(wondering, len(text)), request.knowledge.facts_of(last[-1].sense)
    had = [name for name, _ in last[-1].slots]
    # "The garage" may be a room or its door. After a room, it is a room.
    places = {each for name in (facts.slots if facts else ()) for each in request.resolver.catalogue.narrowers_of(name)}
    names = sorted(facts.slots if facts else (), key=lambda name: (name not in had, name not in places))
    slot = next(filter(None, (_value_in(place, name, last[-1], request, now) for name in names)), None)
    if slot is None:
        attempt = (
            _with_another_intent(last[0], place, request, now) if len(last) == 1 and continuing > joining else None
        )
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
    is_unsure = wondering > continuing or bool(slot and slot.entry and is_hedged(text, slot.place, language))
    if is_unsure and not facts.is_a_question:
        words_said = as_a_request(attempt.draft.label, attempt.said)
        objection = Objection("unsure", request.everything, "This may only wonder, and not ask for it.")
        return attempt.confirming(words_said, objection, "confidence")
    return attempt.outcome(threshold)._replace(adds_a_thing=bool(slot and slot.entry))
