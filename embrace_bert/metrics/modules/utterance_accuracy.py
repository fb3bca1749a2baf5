"""The share of utterances with the intent and every tag right, from `{"label": ..., "tags": [...]}` for each."""

import datasets
import evaluate

from embrace_bert.metrics.scoring import score, tagged
from embrace_core.rows import Record


class UtteranceAccuracy(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        row = {"label": datasets.Value("string"), "tags": datasets.List(datasets.Value("string"))}
        features = datasets.Features({"predictions": row, "references": row})
        return evaluate.MetricInfo(description=__doc__, citation="", features=features)

    def _compute(self, predictions: list[Record], references: list[Record]) -> dict[str, float]:
        gold, found = ([tagged(row["tags"], row["label"]) for row in side] for side in (references, predictions))
        return {"utterance_accuracy": score(gold, found)["utterance_accuracy"]}
