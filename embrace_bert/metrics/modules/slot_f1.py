"""Micro F1 over whole slots, from one list of BIO tags for each utterance."""

import datasets
import evaluate

from embrace_bert.metrics.scoring import score, tagged


class SlotF1(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        tags = datasets.List(datasets.Value("string"))
        features = datasets.Features({"predictions": tags, "references": tags})
        return evaluate.MetricInfo(description=__doc__, citation="", features=features)

    def _compute(self, predictions: list[list[str]], references: list[list[str]]) -> dict[str, float]:
        gold, found = ([tagged(tags) for tags in side] for side in (references, predictions))
        return {"slot_f1": score(gold, found).get("slot_f1", 0.0)}
