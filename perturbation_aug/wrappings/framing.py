"""Put a frame round a row: a time, a condition, a report, a courtesy and the like."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from embrace_core.roles import THING
from embrace_core.utterance import Utterance
from perturbation_aug.wrappings.example import Example, bare
from perturbation_aug.wrappings.marking import joined, marked
from perturbation_aug.wrappings.phrases import NAME, phrases_of
from perturbation_aug.wrappings.swaps import unknown_request
from perturbation_aug.wrappings.usage import Usage

MENTION = "mention"
# A particle that is written together with a form of the verb is part of that word.
_BOUND_PARTICLE = re.compile(r"\{particle\}(?=[\w{])")


@dataclass(frozen=True)
class Framing:
    """`other_requests` are for other assistants, and unlike the user's rows."""

    role: str
    usage: Usage
    other_requests: Sequence[str] = ()

    def __call__(self, example: Example, rng: Random) -> Utterance | None:
        phrases = phrases_of(example.language)
        allowed = [each for each in phrases.words.get("frames", ()) if each["role"] == self.role]
        allowed = [each for each in allowed if not self.usage.takes(example.label, each)]
        allowed = [each for each in allowed if not self.usage.shares_verb(example, each.get("shown_by"))]
        if not allowed:
            return None
        frames = rng.choices(allowed, [each.get("weight", 1) for each in allowed])[0]
        given = self._given(example, rng)
        known = {*given, *example.pieces, *phrases.lists}
        texts = [text for text in frames["texts"] if known.issuperset(NAME.findall(text))]
        if not texts:
            return None
        text = _BOUND_PARTICLE.sub(bare(example.particle) if example.particle else "", rng.choice(texts))
        words_and_names = NAME.split(phrases.filled(text, rng, given))
        if not example.pieces.keys() >= set(words_and_names[1::2]):
            return None
        role = THING if self.role == MENTION else self.role
        return joined(example.pieces[each] if at % 2 else marked(each, role) for at, each in enumerate(words_and_names))

    def _given(self, example: Example, rng: Random) -> dict[str, str]:
        given = phrases_of(example.language).forms_of(bare(example.verb)) if example.verb else {}
        if values := list(self.usage.values.values()):
            given["value"] = rng.choice(rng.choice(values))
        if statements := self.usage.asides:
            given["aside"] = rng.choice(statements)
        if self.other_requests and rng.random() < 0.5:
            given["other"] = rng.choice(self.other_requests).lower()
        elif other := unknown_request(self.usage, rng):
            given["other"] = other
        return given
