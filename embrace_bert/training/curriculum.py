"""How much of each kind of lesson a run has."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple, cast

from embrace_bert.training import counterexamples, dialogue
from embrace_bert.training.background import Background
from embrace_bert.training.lessons import Lesson
from embrace_bert.training.noising import TrainingNoise
from embrace_bert.training.plan import Plan
from embrace_bert.training.recipe import SMALL_DATA
from embrace_core.rows import Row, asked_of, spans_of
from perturbation_aug.transform import generator

# For every so many noisy rows there are two out of scope and one that is joined. Large data needs half as many.
ROWS_BETWEEN_COUNTEREXAMPLES = 13
# What wrappings teach hardly depends on the size of the data. Tuned on model-written dev sentences for three domains.
WRAPPED_ROWS, LEAST_BACKGROUND, LEAST_JOINED = 7500, 1200, 400
ANSWERS, OPEN_REQUESTS, REPLIES = 1200, 600, 1200
WITHOUT_ITS_QUESTION = 0.2  # of the rows that answer one, as the intent is read without it
PASSES_OF_OWN_ROWS, MOST_OWN_ROWS = 25, 1200


class Counts(NamedTuple):
    noisy: float
    background: float
    joined: float
    wrapped: float
    own_out_of_scope: float
    answers: float = 0
    open_requests: float = 0
    replies: float = 0


def _distinct(plan: Plan) -> int:
    return len({row["text"] for row in (plan.rows if plan.learns_all else plan.kept)})


def batch_size_of(plan: Plan) -> int:
    return plan.recipe.batch_size_for(_distinct(plan))


def learning_rate_of(plan: Plan, hidden_size: int) -> float:
    return plan.recipe.learning_rate_for(hidden_size, _distinct(plan), plan.has_slots)


def counts_of(plan: Plan) -> Counts:
    """With the default number of steps. A run of another length keeps the shares."""
    seen = plan.recipe.rows_seen(_distinct(plan), plan.has_slots)
    if not plan.recipe.is_default:
        return Counts(seen, 0, 0, 0, 0)
    few = 2 * ROWS_BETWEEN_COUNTEREXAMPLES if len(plan.rows) >= SMALL_DATA else ROWS_BETWEEN_COUNTEREXAMPLES
    rounds, own = seen / (few + 3), min(PASSES_OF_OWN_ROWS * len(plan.out_of_scope), MOST_OWN_ROWS)
    wrapped = WRAPPED_ROWS if plan.language.has_words else 0
    dialogue = (ANSWERS, OPEN_REQUESTS if plan.catalogue else 0) if any(map(spans_of, plan.kept)) else ()
    usual = Counts(few * rounds, max(2 * rounds, LEAST_BACKGROUND), max(rounds, LEAST_JOINED), wrapped, own, *dialogue)
    return usual._replace(replies=REPLIES) if plan.consent else usual


def noise_for(plan: Plan, rows: Sequence[Row]) -> TrainingNoise:
    """It draws slot values from these rows alone, so that none crosses between training and validation."""
    lists = {name: each.sense.lists for name, each in plan.classes.items()}
    yes = plan.consent.yes if plan.consent else None
    return TrainingNoise(rows, plan.noise, plan.recipe.seed, plan.language, plan.catalogue, lists, yes)


def _at_times_unasked(lesson: Lesson, rng: Random) -> Lesson:
    """Its slots may then look like others, so they teach nothing."""
    if not asked_of(lesson.row) or rng.random() >= WITHOUT_ITS_QUESTION:
        return lesson
    return lesson._replace(row=cast(Row, {key: each for key, each in lesson.row.items() if key in ("text", "label")}))


def lessons(plan: Plan, rows: Sequence[Row], background: Background | None, run: int) -> Iterator[Lesson]:
    """Without end. Another `run` draws other counterexamples."""
    noisy = map(Lesson.of, noise_for(plan, rows).passes(rows))
    if background is None:
        yield from noisy
        return
    rng = generator(plan.recipe.seed, "lessons", run)
    streams = (
        (_at_times_unasked(each, rng) for each in noisy),
        counterexamples.background(plan, background, rng),
        counterexamples.joined(plan, rows, rng),
        counterexamples.wrapped(plan, rows, background, rng),
        counterexamples.own_out_of_scope(plan, rng),
        dialogue.answers(plan, rows, background, rng),
        dialogue.open_requests(plan, rows, rng),
        dialogue.replies(plan.consent, plan.language, background, rng) if plan.consent else iter(()),
    )
    counts = counts_of(plan)
    while True:
        yield next(rng.choices(streams, counts)[0])
