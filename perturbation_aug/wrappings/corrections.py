"""Let the speaker slip, and correct it. Without the marked words, the row is what it was."""

from random import Random

from embrace_core.roles import CORRECTION, TAKEN_BACK
from embrace_core.utterance import Slot, Utterance
from perturbation_aug.wrappings.example import Example, bare
from perturbation_aug.wrappings.marking import joined, marked, piece
from perturbation_aug.wrappings.phrases import phrases_of
from perturbation_aug.wrappings.usage import Usage

REACH = 2  # how many of the words before a value may be said again with it


def self_correction(usage: Usage, example: Example, rng: Random) -> Utterance | None:
    phrases = phrases_of(example.language)
    if "correction" not in phrases.lists:
        return None
    sign = marked(f", {phrases.draw('correction', rng)},", CORRECTION)
    if example.utterance.slots and rng.random() < 0.75:
        return _of_a_value(usage, example, rng.choice(example.utterance.slots), sign, rng)
    return _of_the_request(usage, example, sign, rng)


def _of_a_value(usage: Usage, example: Example, slot: Slot, sign: Utterance, rng: Random) -> Utterance | None:
    utterance, is_number = example.utterance, example.language.is_number
    meant, slip = utterance.value(slot), rng.choice(usage.values[slot.name])
    if slip == meant:
        return None
    if is_number(meant.split()[0]) and is_number(slip.split()[0]) and rng.random() < 0.5:
        slip = slip.split()[0]
    start = slot.start
    for word in [word for word in utterance.words if word.end < slot.start][::-1][:REACH]:
        is_small = word.slot is None and bare(word) in example.language.words["function_words"]
        if not is_small or word is example.particle or rng.random() >= 0.6:
            break
        start = word.start
    opening, taken_back = piece(utterance, 0, start), marked(utterance.text[start : slot.start] + slip, TAKEN_BACK)
    after = piece(utterance, slot.end)
    if after.text.strip() and rng.random() < 0.5:
        if len(after.words) == 1 and rng.random() < 0.5:  # "to 20 percent, no, 30 percent"
            return joined(
                [opening, marked(f"{taken_back.text} {after.text}", TAKEN_BACK), sign, piece(utterance, start)]
            )
        return joined([opening, taken_back, after, sign, piece(utterance, start, slot.end)])
    return joined([opening, taken_back, sign, piece(utterance, start)])


def _of_the_request(usage: Usage, example: Example, sign: Utterance, rng: Random) -> Utterance | None:
    """Another request is begun, or said to its end, and then this one in its place."""
    other = rng.choice(usage.by_label[rng.choice(usage.related(example.label))])
    if "request" not in example.pieces or "request" not in other.pieces:
        return None
    meant, slip = example.pieces.get("core", example.utterance), other.utterance.text
    if other.verb and example.verb and rng.random() < 0.7:
        if other.whole_verb == example.whole_verb:
            return None
        slip = other.whole_verb if rng.random() < 0.6 else f"{other.whole_verb} {example.pieces['rest'].text}"
    return joined([marked(slip, TAKEN_BACK), sign, meant])
