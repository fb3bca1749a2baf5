"""Limits on a report's figures, for CI."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from embrace_bert.checkpoint.metric_names import METRICS
from embrace_bert.evaluation.results import Report, Result, figures
from embrace_core.errors import UserError, unknown

_AT_LEAST = (*METRICS, "right_actions", "recall:INTENT")
_AT_MOST = ("wrong_actions", "declines")
_DEFAULTS = ("accuracy", "slot_f1", "utterance_accuracy", "command_accuracy")


class Gate(NamedTuple):
    condition: str
    metric: str | None
    limit: float
    is_ceiling: bool


def parse_gate(gate: str, is_ceiling: bool = False) -> Gate:
    """Read `[CONDITION.][METRIC=]FRACTION`."""
    name, _, number = gate.rpartition("=")
    recall = re.fullmatch(r"(?:(.*?)\.)?(recall:.+)", name) if not is_ceiling else None
    condition, metric = recall.groups() if recall else name.rpartition(".")[::2]
    known = _AT_MOST if is_ceiling else _AT_LEAST
    if metric and not recall and metric not in known:
        other = "  That one goes with --fail-over." if metric in _AT_MOST else ""
        raise UserError(f"{unknown('metric', metric, known)}{other}")
    if (
        not re.fullmatch(r"[\d.]+(e-\d+)?", number)
        or number.count(".") > 1
        or number == "."
        or not 0 <= float(number) <= 1
    ):
        raise UserError(
            f'a gate takes a fraction from 0 to 1, not "{number}".\n  Write 0.9, slot_f1=0.9 or voice-30.accuracy=0.9.'
        )
    return Gate(condition or "as_given", metric or (_AT_MOST[0] if is_ceiling else None), float(number), is_ceiling)


def _measured(result: Result) -> dict[str, float]:
    shares = {
        "right_actions": result["right_actions"],
        "wrong_actions": result["wrong_actions"],
        "declines": result["declines"],
    }
    return figures(result) | shares | {f"recall:{label}": share for label, share in result["recall"].items()}


def failed_gates(report: Report, gates: Sequence[Gate]) -> list[str]:
    failures = []
    for condition, metric, limit, is_ceiling in gates:
        if condition not in report["conditions"]:
            raise unknown("condition", condition, report["conditions"])
        measured = _measured(report["conditions"][condition])
        metric = metric or next(name for name in _DEFAULTS if name in measured)
        if metric not in measured:
            raise UserError(
                f"{metric} was not measured: the model or the data lacks that part.\n  Choose another for the gate."
            )
        if measured[metric] > limit if is_ceiling else measured[metric] < limit:
            failures.append(
                f"{condition}.{metric} is {measured[metric]:.4f}, {'over' if is_ceiling else 'under'} {limit}"
            )
    return failures
