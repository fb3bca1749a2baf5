"""What a report comes down to: one metric, one condition, and a sentence or two."""

from collections.abc import Mapping

from embrace_bert.evaluation.results import (
    Report,
    Result,
    figures,
)
from embrace_bert.metrics.commands import Counts

PHRASES = {
    "command_accuracy": "command accuracy",
    "accuracy": "accuracy",
    "slot_f1": "slot F1",
    "utterance_accuracy": "whole-utterance accuracy",
}


def percent(value: float | None, digits: int = 1) -> str:
    return "–" if value is None else f"{100 * value:.{digits}f}"


def points(value: float) -> str:
    return f"{100 * value:+z.1f}"


def _what_it_does(counts: Counts) -> str:
    sentence = "it gets {right:,} of {requests:,} requests right, declines {declined:,} and gets {wrong:,} wrong."
    if counts["others"]:
        sentence += " It acts on {acted_on:,} of {others:,} rows that ask for nothing."
    return sentence.format_map(counts)


def bases(report: Report) -> str:
    """What the percentages of the table of conditions are out of."""
    counts = report["conditions"]["as_given"]["counts"]
    return (
        f"In percent. As given, right and declined are out of {counts['requests']:,} requests, and wrong is out of "
        f"{counts['requests'] + counts['others']:,} rows."
    )


def summarise(conditions: Mapping[str, Result], baseline: str | None) -> tuple[str, str, str]:
    """Give the verdict, its metric and its focus.

    The focus is always the user's own rows: the worst set of real transcripts, or else the data as given.
    """
    given = conditions["as_given"]
    offered = [name for name in PHRASES if name in given.get("baseline", given)]
    metric = "utterance_accuracy" if offered == ["accuracy", "slot_f1", "utterance_accuracy"] else offered[0]
    scored = {name: result for name, result in conditions.items() if metric in result}
    real = [name for name, result in scored.items() if result["noise"] == "real"]
    focus = min(real or ["as_given"], key=lambda name: figures(scored[name])[metric])
    result = scored[focus]
    clean = result.get("on_clean") if result["noise"] != "none" else None
    where = {"real": "real transcripts", "simulated": "the augmented data", "none": "the data as given"}[
        result["noise"]
    ]
    if result["word_error_rate"]:
        where += f" with a word error rate of {percent(result['word_error_rate'], 0)}%"
    verdict = f"On {where}, {_what_it_does(result['counts'])}"
    scored_on = (
        f"Over all {result['counts']['requests'] + result['counts']['others']:,} rows"
        if metric == "command_accuracy"
        else "With nothing declined"
    )
    verdict += f" {scored_on}, its {PHRASES[metric]} is {percent(figures(result)[metric])}%"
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
