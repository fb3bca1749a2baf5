"""PSSAT's perturbation recovery rate. Give the method's and the baseline's score on each noisy test set."""

import datasets
import evaluate

from embrace_bert.metrics.scoring import recovery_rate


class RecoveryRate(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        features = datasets.Features(
            {"predictions": datasets.Value("float64"), "references": datasets.Value("float64")}
        )
        return evaluate.MetricInfo(description=__doc__, citation="", features=features)

    def _compute(self, predictions: list[float], references: list[float], baseline_clean: float) -> dict[str, object]:
        rates = [
            recovery_rate(method, baseline, baseline_clean)
            for method, baseline in zip(predictions, references, strict=True)
        ]
        defined = [rate for rate in rates if rate is not None]
        return {"recovery_rates": rates, "recovery_rate": sum(defined) / len(defined) if defined else None}
