"""Lessons on when not to act and when to act twice. They need no further data from the user."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle
from random import Random

from embrace_bert.training.background import Background
from embrace_bert.training.lessons import Lesson
from embrace_bert.training.plan import Plan
from embrace_bert.understanding.cuts import has_conjunction
from embrace_core.roles import OTHER_REQUEST, THING, UNEXPLAINED
from embrace_core.rows import Row
from embrace_core.utterance import Delete, Slot, Utterance
from perturbation_aug.noise.courtesies import Courtesies
from perturbation_aug.noise.modern import Modern
from perturbation_aug.noise.presets import POOL_SIZE
from perturbation_aug.noise.speak import Speak
from perturbation_aug.noise.swap_values import SwapValues
from perturbation_aug.wrappings.framing import MENTION
from perturbation_aug.wrappings.marking import apart, without_last_mark
from perturbation_aug.wrappings.marking import joined as in_a_row
from perturbation_aug.wrappings.renaming import Renaming
from perturbation_aug.wrappings.wrapper import Wrapper

LONGEST_JOINED = 14  # words in each request
TWO_SENTENCES = 0.25  # of the joined requests


def as_heard(utterance: Utterance, plan: Plan, rng: Random) -> Utterance:
    """So that neither marks nor errors give these rows away."""
    if plan.noise == "none" or rng.random() < 0.6:
        return Speak(1, plan.language)(utterance, rng) if rng.random() < 0.4 else as_written(utterance, rng)
    return Modern(rng.uniform(0.01, 0.15), plan.language)(utterance, rng)


def as_written(utterance: Utterance, rng: Random) -> Utterance:
    return in_a_row([without_last_mark(utterance), Utterance(rng.choice(["", ".", ".", "?"]))])


def background(plan: Plan, background: Background, rng: Random) -> Iterator[Lesson]:
    while True:
        text = rng.choices(background.sentences, background.weights)[0]
        yield Lesson({"text": as_heard(Utterance(text), plan, rng).text}, in_scope=False, roles=None)


def own_out_of_scope(plan: Plan, rng: Random) -> Iterator[Lesson]:
    """Each differs from a request in some word, whichever of the user's things it names."""
    rename, courtesies = Renaming(plan.catalogue), Courtesies(0.3, plan.language)
    for row in cycle(rng.sample(plan.out_of_scope, len(plan.out_of_scope))):
        utterance = as_heard(courtesies(rename(row["text"], rng), rng), plan, rng)
        yield Lesson({"text": utterance.text}, in_scope=False, has_unexplained=True)


def wrapped(plan: Plan, rows: Sequence[Row], background: Background, rng: Random) -> Iterator[Lesson]:
    pool = rng.sample(list(rows), min(len(rows), POOL_SIZE))
    has_slots = {row.get("label", "") for row in pool} - {row.get("label", "") for row in pool if "slots" not in row}
    wrapper = Wrapper(
        [(row.get("label", ""), Utterance.from_row(row)) for row in pool],
        plan.catalogue,
        plan.language,
        background.requests,
        [row["text"] for row in plan.out_of_scope],
        background.word_weights,
    )
    while True:
        if found := wrapper(rng):
            utterance, roles = apart(as_heard(found.utterance, plan, rng))
            row: Row = {"text": utterance.text}
            if found.kind.keeps_intent and found.label:
                row["label"] = found.label
            if found.label in has_slots and found.kind.name != MENTION:
                row["slots"] = utterance.spans
            in_scope = None if any(role.name in UNEXPLAINED for role in roles) else True
            in_scope = False if found.kind.name in (THING, MENTION) else in_scope
            yield Lesson(row, in_scope, found.kind.name == OTHER_REQUEST, None if found.kind.name == MENTION else roles)


def _listable(plan: Plan, rows: Sequence[Row]) -> set[str]:
    """Slots with values, as "Simon and Garfunkel" is one name. An open list must have no such name either."""
    said = SwapValues.from_pool(map(Utterance.from_row, rows)).values
    for slot, listed in plan.catalogue.lists.items():
        said[slot] = said.get(slot, []) + listed.names if listed.is_open else []
    joined = {slot for slot in said if any(has_conjunction(words, plan.language) for words in said[slot])}
    return {slot for slot in said if plan.catalogue.of(slot) and not (plan.catalogue.is_open(slot) and slot in joined)}


def _with_a_second_value(row: Row, other: Row, conjunction: str, listable: set[str], plan: Plan) -> Utterance | None:
    """ "Turn off the lamp and the fan", or "add milk and eggs to the list"."""
    first, second = Utterance.from_row(row), Utterance.from_row(other)
    items = [slot for slot in first.slots if len(first.slots) == 1 or plan.catalogue.is_open(slot.name)]
    if not items or (slot := items[0]).name not in listable:
        return None
    values = [second.value(each) for each in second.slots if each.name == slot.name]
    if not values:
        return None
    before = first.text[: slot.start].split()[-1:]
    added = f" {conjunction} " + "".join(
        f"{word} " for word in before if word.lower() in plan.language.words["determiners"]
    )
    start = slot.end + len(added)
    text = first.text[: slot.end] + added + values[0] + first.text[slot.end :]
    shift = len(text) - len(first.text)
    later = [Slot(name, at + shift, end + shift) for name, at, end in first.slots if at > slot.start]
    earlier = [each for each in first.slots if each.start <= slot.start]
    return Utterance(text, (*earlier, Slot(slot.name, start, start + len(values[0])), *later))


def joined(plan: Plan, rows: Sequence[Row], rng: Random) -> Iterator[Lesson]:
    conjunctions = plan.language.words["conjunctions"] or [","]
    plainest = min(conjunctions, key=lambda word: (len(word.split()), conjunctions.index(word)))
    short = [row for row in rows if len(row["text"].split()) <= LONGEST_JOINED] or list(rows)
    repeats = {
        name
        for row in rows
        for name, times in Counter(slot["name"] for slot in row.get("slots", ())).items()
        if times > 1
    }
    listable = _listable(plan, rows)
    with_items = {
        name: [row for row in rows if any(slot["name"] == name for slot in row.get("slots", ()))]
        for name in filter(plan.catalogue.is_open, listable)
    }
    while True:
        left, right = rng.choice(short), rng.choice(short)
        conjunction = plainest if rng.random() < 0.7 else rng.choice(conjunctions)
        may_list = rng.random() < 0.4 and not any(slot["name"] in repeats for slot in left.get("slots", ()))
        if may_list and (
            name := next((each["name"] for each in left.get("slots", ()) if each["name"] in with_items), "")
        ):
            right = rng.choice(with_items[name])
        utterance = _with_a_second_value(left, right, conjunction, listable, plan) if may_list else None
        row: Row = {"text": ""}
        if utterance is not None and "label" in left:
            row["label"] = left["label"]
        if utterance is None:
            first, second = Utterance.from_row(left), Utterance.from_row(right)
            if rng.random() < TWO_SENTENCES:
                conjunction = rng.choice("..,")
            elif len(second.words) > 2 and [word.text for word in first.words[:1]] == [second.words[0].text]:
                second = second.apply([Delete(second.words[0])] if rng.random() < 0.5 else [])
            utterance = in_a_row([without_last_mark(first), Utterance(conjunction), second])
        if "slots" in left and "slots" in right:
            row["slots"] = []
        yield Lesson(as_heard(utterance, plan, rng).into(row), several=True)
