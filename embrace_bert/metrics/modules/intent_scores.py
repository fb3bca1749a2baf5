"""Accuracy and macro F1 of labels, given as names or as numbers."""

import datasets
import evaluate

from embrace_bert.metrics.scoring import score


class IntentScores(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        kinds = (datasets.Value("string"), datasets.Value("int64"))
        features = [datasets.Features({"predictions": kind, "references": kind}) for kind in kinds]
        return evaluate.MetricInfo(description=__doc__, citation="", features=features)

    def _compute(self, predictions: list[str | int], references: list[str | int]) -> dict[str, float]:
        scores = score(
            [{"text": "", "label": str(label)} for label in references],
            [{"text": "", "label": None if label is None else str(label)} for label in predictions],
        )
        return {name: scores[name] for name in ("accuracy", "macro_f1")}
