"""Make an amount relative, as in "dim it by 20", or leave it absolute with such a verb, as in "dim it to 20"."""

from random import Random

from embrace_core.roles import AMOUNT
from embrace_core.slot_values import Typed
from embrace_core.utterance import Slot, Utterance
from perturbation_aug.wrappings.example import Example, bare
from perturbation_aug.wrappings.marking import joined, marked, piece
from perturbation_aug.wrappings.phrases import alternatives, phrases_of
from perturbation_aug.wrappings.usage import Usage


def _is_amount(slot: Slot, example: Example, usage: Usage) -> bool:
    if isinstance(usage.catalogue.of(slot.name), Typed):
        return usage.is_amount(slot.name)
    return all(map(example.language.is_number, example.language.say(example.utterance.value(slot)).split()))


def _with_verb(example: Example, verb: str, end: int | None = None) -> Utterance:
    assert example.verb is not None
    utterance = example.utterance
    return joined([piece(utterance, 0, example.verb.start), Utterance(verb), piece(utterance, example.verb.end, end)])


def verbs_for_its_amount(usage: Usage, example: Example) -> list[str]:
    """Where a row sets something to a number, to raise or lower it to that number is the same."""
    amounts = phrases_of(example.language).words.get("amounts")
    if not amounts or example.verb is None or example.particle:
        return []
    before = (example.word_before(slot) for slot in example.utterance.slots if _is_amount(slot, example, usage))
    is_set = any(word and bare(word) == amounts["absolute"][0] for word in before)
    return alternatives(amounts["verbs"]) if is_set else []


def absolute_amount(usage: Usage, example: Example, rng: Random) -> Utterance | None:
    others = [label for label in usage.related(example.label) if label != example.label]
    verbs = [verb for verb in verbs_for_its_amount(usage, example) if not usage.refuses(verb)]
    verbs = [verb for verb in verbs if not any(verb in usage.counts(label) for label in others)]
    return _with_verb(example, rng.choice(verbs)) if verbs else None


def relative_amount(usage: Usage, example: Example, rng: Random) -> Utterance | None:
    amounts, utterance = phrases_of(example.language).words.get("amounts"), example.utterance
    slots = [slot for slot in utterance.slots if _is_amount(slot, example, usage)]
    if not amounts or not slots or usage.shows(example.label, amounts["shown_by"]):
        return None
    slot = rng.choice(slots)
    before = example.word_before(slot)
    if before is None or bare(before) not in amounts["absolute"]:
        return None
    units = [word for word in utterance.words if word.start >= slot.end][:1]
    end = units[0].end if units and bare(units[0]) in amounts["units"] else slot.end
    opening, amount = piece(utterance, 0, before.start), piece(utterance, slot.start, end)
    if example.verb and example.verb.end < before.start - 1 and "around" in amounts and rng.random() < 0.25:
        verb, link = (marked(each, AMOUNT) for each in rng.choice(alternatives(amounts["around"])).split("_"))
        lead, thing = piece(utterance, 0, example.verb.start), piece(utterance, example.verb.end, before.start)
        return joined([lead, verb, amount, link, thing])
    if example.verb and example.verb.end < before.start and rng.random() < 0.5:
        opening = _with_verb(example, rng.choice(alternatives(amounts["verbs"])), before.start)
    if rng.random() < 0.55:
        relative = [marked(rng.choice(alternatives(amounts["before"])), AMOUNT), amount]
    else:
        relative = [amount, marked(rng.choice(alternatives(amounts["after"])), AMOUNT)]
    return joined([opening, *relative, piece(utterance, end)])
