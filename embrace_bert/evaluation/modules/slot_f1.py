"""Micro F1 over whole slots, from one list of BIO tags for each utterance."""

from typing import Any

import datasets
import evaluate

from embrace_bert.evaluation.metrics import score
from perturbation_aug.bio import from_tags


class SlotF1(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        tags = datasets.List(datasets.Value("string"))
        features = datasets.Features({"predictions": tags, "references": tags})
        return evaluate.MetricInfo(description=__doc__, citation="", features=features)

    def _compute(self, predictions: list[Any], references: list[Any]) -> dict[str, float]:
        gold, found = (
            [from_tags(["x"] * len(tags), tags).into({"slots": []}) for tags in side]
            for side in (references, predictions)
        )
        return {"slot_f1": score(gold, found).get("slot_f1", 0.0)}
