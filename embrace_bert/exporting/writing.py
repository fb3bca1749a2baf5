"""Write a checkpoint as ONNX, and check the result against the original."""

import json
import logging
import shutil
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import torch

from embrace_bert.checkpoint.config import StoredConfig
from embrace_bert.checkpoint.weights import load_model
from embrace_bert.inference.onnx_backend import EXPORT_VERSION, open_session
from embrace_bert.models.batching import model_inputs
from embrace_bert.models.modeling import EncoderWithHead
from embrace_bert.understanding.knowledge import Knowledge
from embrace_core.errors import UserError, loading


class _Graph(torch.nn.Module):
    def __init__(self, model: EncoderWithHead) -> None:
        super().__init__()
        self.model = model
        model.encoder.set_attn_implementation("eager")  # torch's fused attention is exported as many more steps

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return tuple(self.model.named_outputs(self.model(input_ids, attention_mask)).values())


def write_export(source: Path, config: StoredConfig, folder: Path, int8: bool) -> None:
    """Fill the empty `folder` with the export of the checkpoint in `source`."""
    with loading(source):
        graph = _Graph(load_model(source).float()).eval()
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        exact = Path(scratch) / "model.onnx"
        _write_graph(graph, config, exact)
        _check_shapes(graph, config, exact)
        (_quantize if int8 else shutil.move)(exact, folder / "model.onnx")
    shutil.copyfile(source / "tokenizer.json", folder / "tokenizer.json")
    Knowledge.load(source).save(folder)
    served = {name: value for name, value in config.items() if name not in ("auto_map", "custom_pipelines")}
    (folder / "config.json").write_text(
        json.dumps(served | {"export_version": EXPORT_VERSION, "int8": int8}, indent=1), encoding="utf-8"
    )


def _random_inputs(config: StoredConfig, batch: int, length: int) -> dict[str, torch.Tensor]:
    """Rows of falling length, so that padding is tried too."""
    rng, encoder = np.random.default_rng(length), config["encoder_config"]
    sequences = [rng.integers(5, encoder["vocab_size"], max(length - 3 * row, 2)).tolist() for row in range(batch)]
    return model_inputs(sequences, encoder.get("pad_token_id") or 0)


@contextmanager
def _quiet_exporter() -> Iterator[None]:
    """It warns of its own insides, and of packages that we do not need."""
    logger = logging.getLogger("torch.onnx")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logger.setLevel(level)


@_quiet_exporter()
def _write_graph(graph: _Graph, config: StoredConfig, path: Path) -> None:
    batch, tokens = torch.export.Dim("batch"), torch.export.Dim("tokens", min=2, max=config["max_tokens"])
    inputs = _random_inputs(config, 3, min(9, config["max_tokens"] - 1))
    names = list(graph.model.named_outputs(graph.model(**inputs)))
    try:
        program = torch.onnx.export(
            graph,
            tuple(inputs.values()),
            input_names=["input_ids", "attention_mask"],
            output_names=names,
            dynamic_shapes=[{0: batch, 1: tokens}] * 2,
            dynamo=True,
            verbose=False,
        )
    except torch.onnx.OnnxExporterError as error:
        raise UserError(
            f'this variant on a "{config["encoder_config"]["model_type"]}" encoder cannot be exported.\n'
            "  Serve the checkpoint itself."
        ) from error
    for node in program.model.graph:
        node.metadata_props.clear()  # stack traces, with the paths of this machine
    program.save(path, external_data=False)


def _check_shapes(graph: _Graph, config: StoredConfig, path: Path) -> None:
    session = open_session(path)
    for batch, length in ((1, 2), (1, 13), (2, 31), (7, 20), (3, config["max_tokens"])):
        inputs = _random_inputs(config, batch, min(length, config["max_tokens"]))
        with torch.no_grad():
            wanted = graph(**inputs)
        for left, right in zip(
            wanted, session.run(None, {name: tensor.numpy() for name, tensor in inputs.items()}), strict=True
        ):
            real = inputs["attention_mask"].bool().numpy() if right.ndim == 3 else slice(None)
            if not np.allclose(left.numpy()[real], right[real], atol=5e-3, rtol=1e-3):
                raise UserError(
                    f"the export differs from the checkpoint at {batch} rows of {length} tokens, so it was not kept.\n"
                    "  Serve the checkpoint itself."
                )


def _quantize(exact: Path, path: Path) -> None:
    import onnx

    from embrace_bert.exporting.quantizing import quantize

    model = onnx.load(exact)
    quantize(model)
    onnx.save(model, path)
