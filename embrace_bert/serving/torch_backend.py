"""Run a checkpoint with torch."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModel

import embrace_bert.auto  # noqa: F401
from embrace_bert.serving.predictor import CheckpointPredictor, Logits
from perturbation_aug.errors import UserError
from perturbation_aug.pretrained import quiet_transformers

TOKENS_PER_BATCH = 768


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


class TorchBackend:
    def __init__(self, model: Any) -> None:
        self.model = model.eval()

    @torch.inference_mode()
    def __call__(self, sequences: Sequence[Sequence[int]]) -> list[Logits]:
        model = self.model
        results: dict[int, Logits] = {}
        for batch in batches_by_length(sequences, TOKENS_PER_BATCH * (1 if model.device.type == "cpu" else 16)):
            inputs = model_inputs([sequences[at] for at in batch], model.config.encoder_config.pad_token_id or 0)
            output = model(**{name: tensor.to(model.device) for name, tensor in inputs.items()})
            intents, slots = (
                None if part is None else part.float().cpu().numpy() for part in model.intent_and_slot_logits(output)
            )
            for row, at in enumerate(batch):
                results[at] = (
                    None if intents is None else intents[row],
                    None if slots is None else slots[row, : len(sequences[at])],
                )
        return [results[at] for at in range(len(sequences))]


@quiet_transformers()
def load_model(folder: Path) -> Any:
    model, found = AutoModel.from_pretrained(folder, trust_remote_code=False, output_loading_info=True)
    if found["missing_keys"]:
        raise UserError(
            f"the checkpoint {folder} lacks weights, such as {min(found['missing_keys'])}.\n"
            "  Copy or download it again."
        )
    return model


def predictor_for(model: Any, tokenizer: Any) -> CheckpointPredictor:
    return CheckpointPredictor(tokenizer.backend_tokenizer.to_str(), model.config.to_dict(), TorchBackend(model))
