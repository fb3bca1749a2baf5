"""What a report comes down to: one metric, one condition, and a sentence or two. And the gate for CI."""

from collections.abc import Mapping, Sequence

from embrace_bert.checkpoint.metric_names import METRICS
from embrace_bert.evaluation.results import (
    Report,
    Result,
    figures,
)
from perturbation_aug.errors import UserError, unknown

PHRASES = {
    "command_accuracy": "command accuracy",
    "accuracy": "accuracy",
    "slot_f1": "slot F1",
    "utterance_accuracy": "whole-utterance accuracy",
}
_DEFAULT_GATES = ("accuracy", "slot_f1", "utterance_accuracy", "command_accuracy")


def percent(value: float | None, digits: int = 1) -> str:
    return "–" if value is None else f"{100 * value:.{digits}f}"


def points(value: float) -> str:
    return f"{100 * value:+z.1f}"


def summarise(conditions: Mapping[str, Result], baseline: str | None) -> tuple[str, str, str]:
    """Give the verdict, its metric and its focus.

    The focus is the worst real condition, or else `voice` at middling strength, or else the worst of any.
    """
    given = conditions["as_given"]
    offered = [name for name in PHRASES if name in given.get("baseline", given)]
    metric = "utterance_accuracy" if offered == ["accuracy", "slot_f1", "utterance_accuracy"] else offered[0]
    scored = {name: result for name, result in conditions.items() if metric in result}
    real = [name for name, result in scored.items() if result["noise"] == "real"]
    focus = min(
        real or (["voice-30"] if "voice-30" in scored else list(scored)), key=lambda name: figures(scored[name])[metric]
    )
    result = scored[focus]
    clean = result.get("on_clean") if result["noise"] != "none" else None
    where = {"real": "real transcripts", "simulated": f"simulated noise ({focus})", "none": "the data as given"}[
        result["noise"]
    ]
    if result["word_error_rate"]:
        where += f" with a word error rate of {percent(result['word_error_rate'], 0)}%"
    verdict = f"On {where}, {PHRASES[metric]} is {percent(figures(result)[metric])}%"
    verdict += f", against {percent(clean[metric])}% on clean text." if clean else "."
    if metric in result.get("baseline", ()):
        difference, (low, high) = (
            result["baseline"]["difference"][metric],
            result["baseline"]["difference_intervals"][metric],
        )
        standing = "better than" if low > 0 else "worse than" if high < 0 else "not clearly different from"
        size = f"{points(difference)} points, 95% interval {points(low)} to {points(high)}"
        verdict += f" That is {standing} {baseline} ({size})."
    return verdict, metric, focus


def parse_gate(gate: str) -> tuple[str, str | None, float]:
    """Read `[CONDITION.][METRIC=]FRACTION`."""
    name, _, number = gate.rpartition("=")
    condition, _, metric = name.rpartition(".")
    if metric and metric not in METRICS:
        raise unknown("metric", metric, METRICS)
    try:
        if 0 <= float(number) <= 1:
            return condition or "as_given", metric or None, float(number)
    except ValueError:
        pass
    raise UserError(
        f'--fail-under takes a fraction from 0 to 1, not "{number}".\n'
        "  Write 0.9, slot_f1=0.9 or voice-30.accuracy=0.9."
    )


def failed_gates(report: Report, gates: Sequence[tuple[str, str | None, float]]) -> list[str]:
    failures = []
    for condition, metric, least in gates:
        if condition not in report["conditions"]:
            raise unknown("condition", condition, report["conditions"])
        result = figures(report["conditions"][condition])
        metric = metric or next(name for name in _DEFAULT_GATES if name in result)
        if metric not in result:
            raise UserError(
                f"{metric} was not measured, because the model or the data lacks that part.\n"
                "  Choose another metric for --fail-under."
            )
        if result[metric] < least:
            failures.append(f"{condition}.{metric} is {result[metric]:.4f}, under {least}")
    return failures
