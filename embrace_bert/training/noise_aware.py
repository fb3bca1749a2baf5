"""Noise-aware training (Namysl et al. 2020): a second loss, on a copy of each row with character noise."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from transformers.utils import ModelOutput

from embrace_bert.models.losses import IGNORED, cross_entropy
from embrace_core.rows import Row
from embrace_core.utterance import Utterance
from perturbation_aug.noise.random_chars import RandomChars
from perturbation_aug.transform import generator

COPY_NOISE = RandomChars(0.3, in_slots=True)  # the PSSAT paper's rate


def noisy_copies(rows: Sequence[Row], seed: int) -> list[Row]:
    return [
        COPY_NOISE(Utterance.from_row(row), generator(seed, "pair", number)).into(row)
        for number, row in enumerate(rows)
    ]


def noise_aware_loss(logits: Tensor, targets: Tensor, kind: str, weight: float) -> Tensor:
    """`logits` [2B, T, C] and `targets` [2B, T] hold the rows and then their noisy copies."""
    (clean, noisy), (clean_targets, noisy_targets) = logits.float().chunk(2), targets.chunk(2)
    loss = cross_entropy(clean, clean_targets)
    if kind == "augmentation":
        return loss + weight * cross_entropy(noisy, noisy_targets)
    # A pair has the same words in other tokens. Where truncation made their number differ, the pair is left out.
    left, right = clean_targets != IGNORED, noisy_targets != IGNORED
    alike = (left.sum(1) == right.sum(1)).unsqueeze(1)
    wanted, given = clean[left & alike].detach().log_softmax(-1), noisy[right & alike].log_softmax(-1)
    return loss + weight * torch.nn.functional.kl_div(given, wanted, log_target=True, reduction="sum") / max(
        len(given), 1
    )


@dataclass(frozen=True)
class NoiseAwareLoss:
    """For the Trainer's `compute_loss_func`, which leaves the division by accumulation steps to us."""

    kind: str
    weight: float
    accumulation: int

    def __call__(self, outputs: ModelOutput, labels: Tensor, num_items_in_batch: Tensor | None = None) -> Tensor:
        logits, slot_logits = outputs["logits"], outputs.get("slot_logits")
        parts = [(logits, labels[:, 1:])] if logits.ndim == 3 else [(logits.unsqueeze(1), labels[:, :1])]
        if slot_logits is not None:
            parts.append((slot_logits, labels[:, 1:]))
        return (
            torch.stack([noise_aware_loss(*part, self.kind, self.weight) for part in parts]).sum() / self.accumulation
        )
