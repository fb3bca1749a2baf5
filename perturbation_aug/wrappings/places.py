"""Say where a thing is, for data that knows no places. "The lamp in the shed" need not be the lamp on the list."""

from random import Random

from embrace_core.roles import THING
from embrace_core.utterance import Utterance
from perturbation_aug.wrappings.example import Example, bare
from perturbation_aug.wrappings.marking import joined, marked, piece
from perturbation_aug.wrappings.phrases import alternatives, phrases_of
from perturbation_aug.wrappings.usage import Usage

LEAST_THINGS = 0.25  # the share of a list's names that end in a thing, as "desk lamp" and "Stehlampe" do


def _lists_things(usage: Usage, slot: str) -> bool:
    things, names = tuple(phrases_of(usage.language).lists.get("thing", ())), set(usage.values[slot])
    return usage.is_listed(slot) and sum(name.lower().endswith(things) for name in names) >= LEAST_THINGS * len(names)


class AddedPlace:
    """It is for the `slots` that list things. There are none if a row says a place, or a list has one as a name."""

    def __init__(self, usage: Usage) -> None:
        choices = phrases_of(usage.language).words.get("places", {}).items()
        self._places = [(opening, place) for opening, choice in choices for place in alternatives(choice)]
        listing = {slot for slot in usage.values if _lists_things(usage, slot)}
        self.slots = listing if listing and self._places and not self._is_shown(usage) else set()

    def _is_shown(self, usage: Usage) -> bool:
        values = {each.lower() for group in (usage.catalogue.entry_names, *usage.values.values()) for each in group}
        said = " | ".join(" ".join(map(bare, each.utterance.context_words)) for each in usage.examples)
        return any(place in values or f" {place} " in f" {said} " for _, place in self._places)

    def __call__(self, example: Example, rng: Random) -> Utterance | None:
        utterance, (opening, place) = example.utterance, rng.choice(self._places)
        ends = [slot.end for slot in utterance.slots if slot.name in self.slots]
        if not ends or place in utterance.text.lower():
            return None
        at = rng.choices([rng.choice(ends), len(utterance.text), 0], [3, 2, 1])[0]
        said = marked(place if at else f"{place},", THING)
        return joined([piece(utterance, 0, at), Utterance(opening), said, piece(utterance, at)])
