"""The weights of a command's score, and the threshold, fitted on the final commands for held-out rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from embrace_bert.training.rehearsal import Case
from embrace_bert.understanding.knowledge import Knowledge
from embrace_bert.understanding.scoring import Score
from embrace_bert.understanding.weights import CONFIDENCE, LEFT_OUT, SCOPE, UNEXPLAINED, USUAL, VALUE, Weights

# How far a model's weights may be expected to lie from the usual ones. Rows from templates are easier than what people
# say, so they move the weights little. Rows that people wrote show how often a head is mistaken. Scope has
# little leeway, as no held-out row is a near request for an intent that the data lacks.
LEEWAY: Weights = {
    CONFIDENCE: (0.3, 0.15, 0.15),
    SCOPE: (0.2, 0.02, 0.3, 1.0),
    UNEXPLAINED: (1.0, 0.2, 1.0),
    VALUE: (0.3, 0.1, 0.3, 0.1),
    LEFT_OUT: (0.5, 0.1, 1.0),
}
# The threshold is the lowest of these at which at most this share of requests gets a wrong command.
THRESHOLDS, WRONG_SHARE = np.arange(0.7, 0.805, 0.01).round(2).tolist(), 0.05


def with_fitted_decision(knowledge: Knowledge, cases: Sequence[Case]) -> Knowledge:
    weights = fit_weights(cases, USUAL, LEEWAY) if cases else USUAL
    requests = [(Score.of(case.evidence, weights).probability, case) for case in cases if case.is_request]
    allowed = WRONG_SHARE * sum(case.weight for _, case in requests)
    safe = (threshold for threshold in THRESHOLDS if _wrong(requests, threshold) <= allowed)
    return replace(knowledge, weights=weights, threshold=next(safe, THRESHOLDS[-1]))


def _wrong(scored: Sequence[tuple[float, Case]], threshold: float) -> float:
    """Midway between what the scores promise and what happened, as there are few rows."""
    return sum((1 - (score + case.is_right) / 2) * case.weight for score, case in scored if score >= threshold)


def fit_weights(cases: Sequence[Case], usual: Weights, leeway: Weights) -> Weights:
    """The likeliest, where each is drawn from a normal distribution round its `usual` value."""
    names = list(usual)
    edges = np.cumsum([0, *(len(usual[name]) for name in names)])
    mean, spread = (np.concatenate([each[name] for name in names]) for each in (usual, leeway))
    features = np.zeros((len(cases), len(names), edges[-1]))
    for at, case in enumerate(cases):
        for name, evidence in case.evidence.items():
            number = names.index(name)
            features[at, number, edges[number] : edges[number + 1]] = (1, *evidence)
    applies = features.any(-1)
    is_right, weight = np.array([(case.is_right, case.weight) for case in cases], float).T

    def loss(shift: np.ndarray) -> tuple[float, np.ndarray]:
        each = -np.logaddexp(0, -features @ (mean + shift * spread)) * applies
        right = np.minimum(each.sum(1), -1e-9)
        wrong = np.log(-np.expm1(right))
        slope = weight * (is_right - (1 - is_right) * np.exp(right - wrong))
        gradient = np.einsum("c,cf,cfw->w", slope, -np.expm1(each), features)
        return shift @ shift / 2 - weight @ (is_right * right + (1 - is_right) * wrong), shift - gradient * spread

    found = mean + spread * minimize(loss, np.zeros_like(mean), jac=True, method="L-BFGS-B").x
    return {name: tuple(found[edges[at] : edges[at + 1]].round(3).tolist()) for at, name in enumerate(names)}
