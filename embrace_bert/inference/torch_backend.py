"""Run a checkpoint with torch."""

from collections.abc import Sequence

import torch

from embrace_bert.inference.outputs import Outputs
from embrace_bert.models.batching import batches_by_length, model_inputs
from embrace_bert.models.modeling import EncoderWithHead

TOKENS_PER_BATCH = 768


class TorchBackend:
    def __init__(self, model: EncoderWithHead) -> None:
        self.model = model.eval()

    @torch.inference_mode()
    def __call__(self, sequences: Sequence[Sequence[int]]) -> list[Outputs]:
        model = self.model
        results: dict[int, Outputs] = {}
        for batch in batches_by_length(sequences, TOKENS_PER_BATCH * (1 if model.device.type == "cpu" else 16)):
            inputs = model_inputs([sequences[at] for at in batch], model.config.encoder_config.pad_token_id or 0)
            output = model(**{name: tensor.to(model.device) for name, tensor in inputs.items()})
            named = {name: part.float().cpu().numpy() for name, part in model.named_outputs(output).items()}
            for row, at in enumerate(batch):
                results[at] = Outputs.of(named, row, len(sequences[at]))
        return [results[at] for at in range(len(sequences))]
