"""Rows that teach when not to act and when to act twice, made with no further data from the user.

A row's `commands` carry the lesson: none for what is out of scope, and two for joined requests.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from random import Random

import torch
from torch import Tensor

from embrace_bert.training.plan import Plan
from embrace_core.rows import Command, Row
from embrace_core.utterance import Delete, Slot, Utterance
from perturbation_aug.noise.modern import Modern
from perturbation_aug.noise.speak import Speak
from perturbation_aug.noise.swap_values import SwapValues
from perturbation_aug.transform import generator

# A built-in sentence this near to a training row, by the pretrained encoder's cosine, may well be in scope.
NEAR_REQUEST, NEAR_TALK = 0.58, 0.7
NEARNESS = 7  # a sentence that is 0.1 nearer is drawn twice as often
FRAME_SHARE, OWN_SHARE = 0.4, 0.5
LONGEST_JOINED = 14  # words in each request
_TWO: list[Command] = [{"label": None, "slots": []}] * 2


@dataclass(frozen=True)
class Background:
    """`weights` favour the sentences that are nearest to the user's rows, since the others are easy."""

    sentences: list[str]
    weights: list[float]
    frames: list[str]


def background_for(plan: Plan, background_vectors: Tensor, row_vectors: Tensor) -> Background:
    """The language's sentences and frames, without those that the user's rows resemble."""
    built_in, say = plan.language.background, plan.language.say
    limits = torch.tensor([NEAR_REQUEST] * len(built_in["requests"]) + [NEAR_TALK] * len(built_in["talk"]))
    nearest = (background_vectors @ row_vectors.T).amax(1)
    weights = torch.where(nearest < limits, (NEARNESS * nearest).exp(), 1e-6)
    said = " ".join(f" {say(row['text'])} " for row in plan.rows)
    frames = [
        frame
        for frame in built_in["frames"]
        if f" {' '.join(say(frame.partition('{')[0]).split()[:2])} " not in said or frame[0] == "{"
    ]
    return Background(
        built_in["requests"] + built_in["talk"], weights.tolist(), frames if plan.language.has_words else []
    )


def _as_heard(utterance: Utterance, plan: Plan, rng: Random) -> Utterance:
    """So that neither marks nor errors give these rows away."""
    if plan.noise == "none" or rng.random() < 0.4:
        return Speak(1, plan.language)(utterance, rng) if rng.random() < 0.7 else utterance
    return Modern(rng.uniform(0.01, 0.15), plan.language)(utterance, rng)


def out_of_scope(plan: Plan, rows: Sequence[Row], background: Background) -> Iterator[Row]:
    values = list(SwapValues.from_pool(map(Utterance.from_row, rows)).values.values())
    asks = plan.language.words["question_words"]
    requests = [row["text"] for row in rows if row["text"].lower().partition(" ")[0] not in asks]
    frames = [frame for frame in background.frames if (values if "{value}" in frame else requests)]
    for number in count():
        rng = generator(plan.recipe.seed, "out of scope", number)
        if plan.out_of_scope and rng.random() < OWN_SHARE:
            text = rng.choice(plan.out_of_scope)["text"]
        elif frames and rng.random() < FRAME_SHARE:
            text = rng.choice(frames).format(
                value=rng.choice(rng.choice(values or [[""]])), request=rng.choice(requests or [""])
            )
        else:
            text = rng.choices(background.sentences, background.weights)[0]
        yield {"text": _as_heard(Utterance(text), plan, rng).text, "commands": []}


def _with_a_second_value(row: Row, other: Row, conjunction: str, plan: Plan) -> Utterance | None:
    """ "Turn off the lamp and the fan": only for a slot with values, since "Simon and Garfunkel" is one name."""
    first, second = Utterance.from_row(row), Utterance.from_row(other)
    if len(first.slots) != 1 or plan.catalogue.of(first.slots[0].name) is None:
        return None
    slot = first.slots[0]
    values = [second.value(each) for each in second.slots if each.name == slot.name]
    if not values:
        return None
    before = first.text[: slot.start].split()[-1:]
    added = f" {conjunction} " + "".join(
        f"{word} " for word in before if word.lower() in plan.language.words["determiners"]
    )
    start = slot.end + len(added)
    text = first.text[: slot.end] + added + values[0] + first.text[slot.end :]
    return Utterance(text, (slot, Slot(slot.name, start, start + len(values[0]))))


def joined(plan: Plan, rows: Sequence[Row]) -> Iterator[Row]:
    conjunctions = plan.language.words["conjunctions"] or [","]
    plainest = min(conjunctions, key=lambda word: (len(word.split()), conjunctions.index(word)))
    short = [row for row in rows if len(row["text"].split()) <= LONGEST_JOINED] or list(rows)
    repeats = {
        name
        for row in rows
        for name, times in Counter(slot["name"] for slot in row.get("slots", ())).items()
        if times > 1
    }
    for number in count():
        rng = generator(plan.recipe.seed, "joined", number)
        left, right = rng.choice(short), rng.choice(short)
        conjunction = plainest if rng.random() < 0.7 else rng.choice(conjunctions)
        may_list = rng.random() < 0.4 and not any(slot["name"] in repeats for slot in left.get("slots", ()))
        utterance = _with_a_second_value(left, right, conjunction, plan) if may_list else None
        row: Row = {"text": "", "commands": _TWO}
        if utterance is not None and "label" in left:
            row["label"] = left["label"]
        if utterance is None:
            first, second = Utterance.from_row(left), Utterance.from_row(right)
            if len(second.words) > 2 and [word.text for word in first.words[:1]] == [second.words[0].text]:
                second = second.apply([Delete(second.words[0])] if rng.random() < 0.5 else [])
            utterance = first.followed_by(Utterance(conjunction)).followed_by(second)
        if "slots" in left and "slots" in right:
            row["slots"] = []
        yield _as_heard(utterance, plan, rng).into(row)
