"""Draw a wrapping for one of the user's rows."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import NamedTuple

from embrace_core.catalogue import Catalogue
from embrace_core.languages import Language
from embrace_core.roles import ACTION, AMOUNT, CORRECTION, HARMLESS, OTHER_REQUEST, THING
from embrace_core.utterance import Insert, Utterance
from perturbation_aug.noise.swap_values import SwapValues
from perturbation_aug.wrappings import swaps
from perturbation_aug.wrappings.amounts import absolute_amount, relative_amount
from perturbation_aug.wrappings.corrections import self_correction
from perturbation_aug.wrappings.example import Example
from perturbation_aug.wrappings.framing import MENTION, Framing
from perturbation_aug.wrappings.marking import without_last_mark
from perturbation_aug.wrappings.phrases import phrases_of
from perturbation_aug.wrappings.places import AddedPlace
from perturbation_aug.wrappings.usage import Usage, WordWeights

# It gives None where it does not fit the row, or would contradict the data.
Wrapping = Callable[[Example, Random], Utterance | None]

TRIES = 15
FILLER_SHARE = 0.1


class Kind(NamedTuple):
    """With `keeps_intent`, the row still speaks of its intent, whether or not that is to be done."""

    name: str
    weight: float
    wrap: Wrapping
    keeps_intent: bool = True


class Wrapped(NamedTuple):
    kind: Kind
    label: str
    utterance: Utterance


def _kinds(usage: Usage, other_requests: Sequence[str]) -> list[Kind]:
    def framed(role: str, weight: float, keeps_intent: bool = True) -> Kind:
        return Kind(role, weight, Framing(role, usage, other_requests), keeps_intent)

    added_place = AddedPlace(usage)
    return [
        framed("time", 9),
        framed("condition", 7),
        framed("report", 8, keeps_intent=False),
        framed("question", 5, keeps_intent=False),
        framed("prohibition", 5, keeps_intent=False),
        framed("withdrawal", 4),
        framed("exception", 3),
        framed(AMOUNT, 1),
        framed(OTHER_REQUEST, 5),
        framed(MENTION, 3, keeps_intent=False),
        Kind("relative amount", 5, partial(relative_amount, usage)),
        Kind("absolute amount", 2, partial(absolute_amount, usage)),
        Kind(ACTION, 10, partial(swaps.other_verb, usage), keeps_intent=False),
        Kind(THING, 4, partial(swaps.other_thing, usage), keeps_intent=False),
        Kind("added thing", 4, partial(swaps.added_thing, usage), keeps_intent=False),
        framed(HARMLESS, 32),
        Kind(CORRECTION, 8, partial(self_correction, usage)),
        Kind("same verb", 8, partial(swaps.same_verb, usage)),
        Kind("other name", 7, partial(swaps.other_name, usage)),
        Kind("other text", 7, partial(swaps.other_text, usage)),
        *([Kind("added place", 7, added_place)] if added_place.slots else []),
    ]


class Wrapper:
    """`rows` are labels with their utterances. `other_requests` are for other assistants, and unlike any of them.

    `refused` are the user's own texts on which nothing is to be done.
    """

    def __init__(
        self,
        rows: Sequence[tuple[str, Utterance]],
        catalogue: Catalogue,
        language: Language,
        other_requests: Sequence[str] = (),
        refused: Sequence[str] = (),
        word_weights: WordWeights | None = None,
    ) -> None:
        examples = [Example(label, without_last_mark(each), language) for label, each in rows if each.words]
        self._usage = usage = Usage(examples, catalogue, language, refused, word_weights)
        self._labels, self._language = list(usage.by_label), language
        self._swaps = {
            label: SwapValues.from_pool(each.utterance for each in group) for label, group in usage.by_label.items()
        }
        self.kinds = _kinds(usage, other_requests)

    def __call__(self, rng: Random) -> Wrapped | None:
        """None where the kind that was drawn fits none of the rows that were."""
        kind = rng.choices(self.kinds, [each.weight for each in self.kinds])[0]
        for _ in range(TRIES):
            example = self._example(rng)
            if wrapped := kind.wrap(example, rng):
                return Wrapped(kind, example.label, self._with_filler(wrapped, rng))
        return None

    def _example(self, rng: Random) -> Example:
        """Half are drawn by intent, so that one with few rows is wrapped too."""
        group = self._usage.by_label[rng.choice(self._labels)] if rng.random() < 0.5 else self._usage.examples
        example = rng.choice(group)
        return Example(example.label, self._swaps[example.label](example.utterance, rng), self._language)

    def _with_filler(self, utterance: Utterance, rng: Random) -> Utterance:
        phrases = phrases_of(self._language)
        if "filler" not in phrases.lists or rng.random() >= FILLER_SHARE:
            return utterance
        words = [word for word in utterance.context_words if word.text[0].isalpha()]
        return utterance.apply([Insert(rng.choice(words), phrases.draw("filler", rng))] if words else [])
