"""Temperature scaling, folded into the weights, so that every way of running the model gives the same scores."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy.special import log_softmax

from embrace_bert.inference.torch_backend import TorchBackend
from embrace_bert.models.modeling import EncoderWithHead
from embrace_bert.training.encoding import Example

# The factors for the intent logits and for the slot logits.
Scales = tuple[float, float]

_SCALES = np.geomspace(0.1, 3, 70)


def best_scale(logits: np.ndarray, targets: np.ndarray, rows: int) -> float:
    """The factor on the logits with the least log loss.

    The targets are smoothed by the number of distinct `rows`, as Platt does, or a few rows that are all right
    would make the model certain.
    """
    logits, targets = logits[targets >= 0], targets[targets >= 0]
    if not len(targets) or logits.shape[1] < 2:
        return 1.0
    logits, targets = logits[:20_000], targets[:20_000]
    smoothing = 0.5 / (rows + 2)
    runners_up = np.where(np.eye(logits.shape[1], dtype=bool)[targets], -np.inf, logits).argmax(1)

    def loss(scale: float) -> float:
        probabilities = log_softmax(logits * scale, axis=1)
        every = np.arange(len(targets))
        return -float(
            ((1 - smoothing) * probabilities[every, targets] + smoothing * probabilities[every, runners_up]).mean()
        )

    return float(min(_SCALES, key=loss))


def find_scales(model: EncoderWithHead, examples: Sequence[Example], rows: int) -> Scales:
    outputs = TorchBackend(model)([example["input_ids"] for example in examples])
    intents = [output.logits for output in outputs if output.logits is not None]
    slots = [output.slot_logits for output in outputs if output.slot_logits is not None]
    return (
        best_scale(np.stack(intents), np.array([example["label"] for example in examples]), rows) if intents else 1.0,
        best_scale(np.concatenate(slots), np.concatenate([example["tags"] for example in examples]), 5 * rows)
        if slots
        else 1.0,
    )


@torch.no_grad()
def apply_scales(model: EncoderWithHead, scales: Scales) -> None:
    for name, scale in (("classifier", scales[0]), ("ngrams", scales[0]), ("slot_classifier", scales[1])):
        if (head := getattr(model, name, None)) is not None:
            for parameter in head.parameters():
                parameter *= scale
