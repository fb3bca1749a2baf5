"""Accuracy and macro F1 of labels, given as names or as numbers."""

from typing import Any

import datasets
import evaluate

from embrace_bert.evaluation.metrics import score


class IntentScores(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        kinds = (datasets.Value("string"), datasets.Value("int64"))
        features = [datasets.Features({"predictions": kind, "references": kind}) for kind in kinds]
        return evaluate.MetricInfo(description=__doc__, citation="", features=features)

    def _compute(self, predictions: list[Any], references: list[Any]) -> dict[str, float]:
        scores = score([{"label": label} for label in references], [{"label": label} for label in predictions])
        return {name: scores[name] for name in ("accuracy", "macro_f1")}
