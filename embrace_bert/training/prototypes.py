"""The vectors by which a model tells how near a text is to its examples."""

import torch
from torch import Tensor

ROWS_FOR_EACH_PROTOTYPE = 3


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
