"""The geometry of the report's plots. The page's template draws them."""

import math
from typing import NamedTuple

from embrace_bert.evaluation.results import Report, Result, figures

WIDTH, HEIGHT = 440, 280
LEFT, RIGHT, TOP, BOTTOM = 40, 424, 12, 238
MOST_LEVELS = 5


class Point(NamedTuple):
    name: str
    kind: str
    score: float
    x: float
    y: float
    range: list[float]
    baseline: float | None


class Plot(NamedTuple):
    """A tick is a position and its label."""

    points: list[Point]
    x_ticks: list[tuple[float, float]]
    y_ticks: list[tuple[float, int]]
    width: int = WIDTH
    height: int = HEIGHT
    left: int = LEFT
    right: int = RIGHT
    bottom: int = BOTTOM


def _kind(name: str, result: Result) -> str:
    if result["noise"] == "real":
        return "real"
    if result["noise"] == "none" or name.startswith("voice-"):
        return "voice"
    return "other"


def layout(report: Report) -> Plot | None:
    metric, results = report["metric"], report["conditions"]
    rates = {
        name: result["word_error_rate"]
        for name, result in results.items()
        # Added clauses count as word errors, and would squeeze the rest into a corner.
        if result["word_error_rate"] is not None and metric in result and name != "irrelevant"
    }
    if len(rates) < 2:
        return None
    baselines = {name: figures(results[name].get("baseline")).get(metric) for name in rates}
    lows = [results[name]["intervals"][metric][0] for name in rates]
    lowest = min(score for score in (*lows, *baselines.values()) if score is not None)
    step = next(step for step in (0.02, 0.05, 0.1, 0.2) if 1 - lowest <= (MOST_LEVELS + 0.001) * step)
    levels = max(math.ceil((1 - lowest) / step - 1e-9), 2)
    stride = max(math.ceil(max(rates.values()) / 0.5), 1) / 10
    columns = max(math.ceil(max(rates.values()) / stride), 1)

    def x(rate: float) -> float:
        return round(LEFT + 10 + (RIGHT - LEFT - 10) * rate / (columns * stride), 1)

    def y(score: float) -> float:
        return round(TOP + (BOTTOM - TOP) * (1 - score) / (levels * step), 1)

    points = []
    for name, rate in rates.items():
        score, baseline = figures(results[name])[metric], baselines[name]
        bounds = list(map(y, results[name]["intervals"][metric]))
        kind = _kind(name, results[name])
        points.append(Point(name, kind, score, x(rate), y(score), bounds, None if baseline is None else y(baseline)))
    return Plot(
        sorted(points, key=lambda point: point.x),
        [(x(at * stride), round(100 * at * stride)) for at in range(columns + 1)],
        [(y(1 - at * step), round(100 * (1 - at * step))) for at in range(levels + 1)],
    )


class Curves(NamedTuple):
    """Actions against the threshold. `lines` has the points for each share, and `marks` the thresholds in use."""

    lines: dict[str, list[tuple[float, float]]]
    marks: list[tuple[float, str]]
    frame: Plot


def threshold_layout(report: Report) -> Curves | None:
    def x(threshold: float) -> float:
        return round(LEFT + 10 + (RIGHT - LEFT - 10) * threshold, 1)

    def y(share: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * share, 1)

    rows = report["thresholds"]
    if not rows:
        return None
    lines = {
        "right": [(x(row["threshold"]), y(row["right_actions"])) for row in rows],
        "wrong": [(x(row["threshold"]), y(row["wrong_actions"])) for row in rows],
        "declined": [(x(row["threshold"]), y(row["declines"])) for row in rows],
    }
    captions = {report["threshold"]: "used", report["stored_threshold"]: "stored"}
    marks = [(x(threshold), caption) for threshold, caption in captions.items() if threshold is not None]
    fifths = [at / 5 for at in range(6)]
    return Curves(
        lines, marks, Plot([], [(x(each), each) for each in fifths], [(y(each), round(100 * each)) for each in fifths])
    )
