"""The geometry of the plot of score against word error rate. The page's template draws it."""

import math
from collections.abc import Mapping
from typing import Any

WIDTH, HEIGHT = 440, 280
LEFT, RIGHT, TOP, BOTTOM = 40, 424, 12, 238


def layout(report: Mapping[str, Any]) -> dict[str, Any]:
    metric = report["metric"]
    placed = {
        name: result
        for name, result in report["conditions"].items()
        # Added clauses count as word errors, and would squeeze the rest into a corner.
        if result["word_error_rate"] is not None and metric in result and name != "irrelevant"
    }
    if len(placed) < 2:
        return {}
    lowest = min(
        min(result["intervals"][metric][0], result.get("baseline", {}).get(metric, 1)) for result in placed.values()
    )
    step = next(step for step in (0.02, 0.05, 0.1, 0.2) if 1 - lowest <= 5.001 * step)
    levels = max(math.ceil((1 - lowest) / step - 1e-9), 2)
    widest = max(result["word_error_rate"] for result in placed.values())
    stride = max(math.ceil(widest / 0.5), 1) / 10
    columns = max(math.ceil(widest / stride), 1)

    def x(rate: float) -> float:
        return round(LEFT + 10 + (RIGHT - LEFT - 10) * rate / (columns * stride), 1)

    def y(score: float) -> float:
        return round(TOP + (BOTTOM - TOP) * (1 - score) / (levels * step), 1)

    points = [
        {
            "name": name,
            "kind": "real"
            if result["noise"] == "real"
            else "voice"
            if result["noise"] == "none" or name.startswith("voice-")
            else "other",
            "score": result[metric],
            "x": x(result["word_error_rate"]),
            "y": y(result[metric]),
            "range": list(map(y, result["intervals"][metric])),
            "baseline": y(result["baseline"][metric]) if metric in result.get("baseline", ()) else None,
        }
        for name, result in placed.items()
    ]
    return {
        "width": WIDTH, "height": HEIGHT, "left": LEFT, "right": RIGHT, "bottom": BOTTOM,
        "points": sorted(points, key=lambda point: point["x"]),
        "x_ticks": [(x(at * stride), round(100 * at * stride)) for at in range(columns + 1)],
        "y_ticks": [(y(1 - at * step), round(100 * (1 - at * step))) for at in range(levels + 1)],
    }  # fmt: skip
