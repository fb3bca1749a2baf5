"""The shape of a report. `docs/evaluation.md` explains each field."""

from typing import NotRequired, TypedDict

from embrace_bert.metrics.commands import Actions, Counts, ScoreBin
from embrace_bert.understanding.prediction import Why
from embrace_core.rows import Command, Span

Metrics = dict[str, float]
Intervals = dict[str, list[float]]


class Figures(TypedDict, total=False):
    command_accuracy: float
    accuracy: float
    macro_f1: float
    slot_f1: float
    utterance_accuracy: float


class Loss(TypedDict):
    name: str
    count: int
    clean: float | None
    score: float


class Confusion(TypedDict):
    label: str
    predicted: str | None
    count: int


class Mishearing(TypedDict):
    said: str
    heard: str
    flips: int
    count: int


class Annotation(TypedDict):
    text: str
    label: str | None
    slots: list[Span]
    commands: NotRequired[list[Command]]
    declined: NotRequired[str | None]
    why: NotRequired[Why | None]


class Failure(TypedDict):
    row: int
    clean: Annotation | None
    given: Annotation
    predicted: Annotation
    right_when_clean: bool


class Declines(TypedDict):
    """How often one check declined: rows that ask for nothing, rows whose best guess was wrong, and the others."""

    check: str
    not_requests: int
    wrong_guesses: int
    right_guesses: int


class Explanation(TypedDict):
    intents: list[Loss]
    slots: list[Loss]
    confusions: list[Confusion]
    mishearings: list[Mishearing]
    slot_errors: dict[str, int]
    failed: int
    failures: list[Failure]


class Comparison(Figures):
    difference: Metrics
    difference_intervals: Intervals
    recovery_rate: dict[str, float | None]
    actions: NotRequired[Actions]


class Result(Figures, Actions):
    noise: str
    seen_in_training: bool
    rows: int
    counts: Counts
    word_error_rate: float | None
    calibration_error: float | None
    intervals: Intervals
    recall: Metrics
    declines_by_check: list[Declines]
    on_clean: NotRequired[Metrics]
    baseline: NotRequired[Comparison]
    explanation: NotRequired[Explanation]


class AtThreshold(Actions):
    threshold: float


class Report(TypedDict):
    verdict: str
    metric: str
    focus: str
    model: str
    baseline: str | None
    data: str
    language: str
    unknown_labels: dict[str, int]
    unknown_slots: dict[str, int]
    threshold: float | None
    stored_threshold: float | None
    thresholds: list[AtThreshold]
    calibration: list[ScoreBin]
    conditions: dict[str, Result]


def figures(result: Figures | None) -> Metrics:
    """The metrics of a result or a comparison, for looking up by name."""
    names = Figures.__annotations__
    return {name: value for name, value in (result or {}).items() if name in names and isinstance(value, int | float)}
