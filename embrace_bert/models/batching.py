"""Token ids to padded tensors."""

from collections.abc import Sequence

import torch


def pad(sequences: Sequence[Sequence[int]], value: int) -> torch.Tensor:
    longest = max(map(len, sequences))
    return torch.tensor([[*sequence, *[value] * (longest - len(sequence))] for sequence in sequences])


def model_inputs(sequences: Sequence[Sequence[int]], pad_id: int) -> dict[str, torch.Tensor]:
    return {"input_ids": pad(sequences, pad_id), "attention_mask": pad([[1] * len(ids) for ids in sequences], 0)}


def batches_by_length(sequences: Sequence[Sequence[int]], tokens: int) -> list[list[int]]:
    """Group the positions of sequences of like length, with at most `tokens` in each padded batch."""
    batches: list[list[int]] = []
    for at in sorted(range(len(sequences)), key=lambda at: len(sequences[at])):
        if not batches or (len(batches[-1]) + 1) * len(sequences[at]) > tokens:
            batches.append([])
        batches[-1].append(at)
    return batches
