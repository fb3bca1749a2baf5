"""Put held-out rows through the five steps, and see which of the commands are right."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from embrace_bert.inference.checkpoint_predictor import CheckpointPredictor
from embrace_bert.training import counterexamples
from embrace_bert.training.background import Background
from embrace_bert.training.plan import Plan
from embrace_bert.understanding.candidates.resolver import Resolver
from embrace_bert.understanding.scoring import Evidence
from embrace_bert.understanding.slots import ResolvedSlot
from embrace_core.catalogue import Catalogue
from embrace_core.rows import Row
from embrace_core.utterance import Utterance
from perturbation_aug.noise.modern import Modern
from perturbation_aug.transform import generator

TYPICAL_ERROR_RATE = 0.12
NOISY_COPIES, MOST_NOISY_ROWS = 4, 500
COUNTEREXAMPLES = 150
# What a score takes for granted. For every 100 requests, so many are wrapped, are meant for no one, or are heard with
# every second entry gone from the lists.
WRAPPED, BACKGROUND, HALF_THE_LISTS = 0.1, 0.1, 0.15

Meaning = tuple[str, frozenset[tuple[str, object]]]


class Case(NamedTuple):
    """A command that passed the checks. `weight` is in held-out rows."""

    evidence: Evidence
    is_right: bool
    weight: float
    is_request: bool = True


def _meaning(row: Row, plan: Plan, resolver: Resolver) -> Meaning | None:
    """Its class and its values. None where they are not known."""
    resolver = resolver.using(plan.lists_of(row.get("label")))
    slots = [slot for slot in row.get("slots", ()) if resolver.catalogue.of(slot["name"])]
    said = ((slot["name"], row["text"][slot["start"] : slot["end"]]) for slot in slots)
    found = [(name, each) for name, words in said if not (each := resolver.resolve(name, words)).is_free]
    is_known = all(each.value is not None for _, each in found) and len(row.get("commands", ())) < 2
    return (row.get("label", ""), frozenset((name, each.value) for name, each in found)) if is_known else None


def _cases(
    model: CheckpointPredictor, rows: Sequence[Row], wanted: Sequence[Meaning | None], total: float, is_request: bool
) -> Iterator[Case]:
    for found, meaning in zip(model.interpret(rows), wanted, strict=True):
        checked, score = found.whole
        request = checked.candidates
        values = frozenset((slot.name, slot.value) for slot in request.kept_slots if isinstance(slot, ResolvedSlot))
        if checked.failed is None:
            is_right = meaning is not None and meaning[0] in request.fitting_senses and meaning[1] == values
            yield Case(score.evidence, is_right, total / len(rows), is_request)


def rehearse(model: CheckpointPredictor, plan: Plan, background: Background | None) -> list[Case]:
    resolver, rng = model.interpreter.resolver, generator(plan.recipe.seed, "rehearsal", 0)
    # A short template gives one sentence many times, and a mistake in it is still one mistake.
    distinct = {(row["text"], row.get("label")): row for row in plan.held}.values()
    held = [row for row in distinct if _meaning(row, plan, resolver) and ("slots" in row or not plan.catalogue)]
    if not held:
        return []
    sources = (held * NOISY_COPIES)[: max(MOST_NOISY_ROWS, len(held))]
    noisy = [Modern(TYPICAL_ERROR_RATE, plan.language)(Utterance.from_row(row), rng).into(row) for row in sources]
    wanted = [_meaning(row, plan, resolver) for row in sources]
    cases = [
        *_cases(model, held, wanted[: len(held)], len(held) / 2, True),
        *_cases(model, noisy, wanted, len(held) / 2, True),
    ]
    if lists := {slot: each for slot, each in plan.catalogue.lists.items() if not each.is_open}:
        halved = model.adjusted(
            Catalogue({slot: replace(each, entries=each.entries[::2]) for slot, each in lists.items()})
        )
        cases += _cases(halved, noisy, wanted, HALF_THE_LISTS * len(held), False)
    if background:
        others = [(counterexamples.background(plan, background, rng), BACKGROUND)]
        if plan.language.has_words:
            others.append((counterexamples.wrapped(plan, plan.rows, background, rng), WRAPPED))
        for lessons, share in others:
            rows = [each.row for each in islice(lessons, COUNTEREXAMPLES) if not each.in_scope]
            cases += _cases(model, rows, [None] * len(rows), share * len(held), False)
    return cases
