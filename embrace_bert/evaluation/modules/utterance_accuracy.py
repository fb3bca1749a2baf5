"""The share of utterances with the intent and every tag right, from `{"label": ..., "tags": [...]}` for each."""

from typing import Any

import datasets
import evaluate

from embrace_bert.evaluation.metrics import score
from perturbation_aug.bio import from_tags


class UtteranceAccuracy(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        row = {"label": datasets.Value("string"), "tags": datasets.List(datasets.Value("string"))}
        features = datasets.Features({"predictions": row, "references": row})
        return evaluate.MetricInfo(description=__doc__, citation="", features=features)

    def _compute(self, predictions: list[Any], references: list[Any]) -> dict[str, float]:
        gold, found = (
            [from_tags(["x"] * len(row["tags"]), row["tags"]).into(row | {"slots": []}) for row in side]
            for side in (references, predictions)
        )
        return {"utterance_accuracy": score(gold, found)["utterance_accuracy"]}
