"""Where a model stops acting, chosen on held-out rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from embrace_bert.understanding.knowledge import Knowledge
from embrace_bert.understanding.readings import Reading
from embrace_core.rows import Row

ROWS_FOR_EACH_PROTOTYPE = 3
# "In scope" has a probability of one half at this quantile of the held-out rows' evidence. That is kept within bounds,
# because rows from templates are more alike than what people will say.
DOUBTED_SHARE, LOWEST_EVIDENCE, USUAL_EVIDENCE, HIGHEST_EVIDENCE = 0.03, 4.0, 7.0, 9.0
# The threshold is the highest that gives up no more than this share of the held-out rows that are answered rightly.
GIVEN_UP, LOWEST_THRESHOLD, HIGHEST_THRESHOLD = 0.04, 0.25, 0.6


def prototypes(vectors: Tensor, labels: Tensor) -> Tensor:
    """Means of a few like rows of one label each. No row is stored by itself, unless its label has no other."""
    found = []
    for label in labels.unique():
        left = vectors[labels == label]
        while len(left):
            size = ROWS_FOR_EACH_PROTOTYPE if len(left) >= 2 * ROWS_FOR_EACH_PROTOTYPE else len(left)
            order = (left @ left[(left @ left.mean(0)).argmin()]).argsort(descending=True)
            found.append(left[order[:size]].mean(0))
            left = left[order[size:]]
    return torch.nn.functional.normalize(torch.stack(found), dim=-1)


def with_thresholds(knowledge: Knowledge, rows: Sequence[Row], readings: Sequence[Reading]) -> Knowledge:
    """`readings` are what the model made of the held-out `rows`."""
    right = [each for row, each in zip(rows, readings, strict=True) if each.label == row.get("label")]
    if len(right) < 10:
        return replace(knowledge, scope_offset=-USUAL_EVIDENCE)
    offset, scores = 0.0, np.array([each.confidence for each in right])
    if evidence := [each.scope_evidence for each in right if each.scope_evidence is not None]:
        offset = -float(np.clip(np.quantile(evidence, DOUBTED_SHARE), LOWEST_EVIDENCE, HIGHEST_EVIDENCE))
        scores *= [each.in_scope(offset) for each in right]
    threshold = np.clip(np.quantile(scores, GIVEN_UP), LOWEST_THRESHOLD, HIGHEST_THRESHOLD)
    return replace(knowledge, scope_offset=round(offset, 2), threshold=round(float(threshold), 2))
