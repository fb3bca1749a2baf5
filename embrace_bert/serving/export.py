"""Write a checkpoint as ONNX, and check the result against the original."""

import json
import logging
import shutil
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch

from dataset_scripts.outputs import check_folder, refuse_same, whole_folder
from dataset_scripts.sources import Data, Source
from embrace_bert.demo import SAMPLE
from embrace_bert.evaluation.metrics import spans
from embrace_bert.serving.loading import OUR_MODELS, load, read_config
from embrace_bert.serving.onnx_backend import EXPORT_VERSION, open_session
from embrace_bert.serving.torch_backend import load_model, model_inputs
from perturbation_aug.errors import UserError, import_extra
from perturbation_aug.pretrained import loading, model_folder

CHECKED_ROWS = 1000
_NOT_EXPORTED = {
    "bilstm_size": "a BiLSTM (bilstm_size)",
    "sample_at_inference": "sampling at inference (sample_at_inference)",
}


class _Graph(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return tuple(
            part
            for part in self.model.intent_and_slot_logits(self.model(input_ids, attention_mask))
            if part is not None
        )


def export(model: str | Path, output: str | Path, *, int8: bool = False, data: Data | None = None) -> dict[str, float]:
    """Write a folder that `load` serves without torch. Gives the `rows` checked, and the share in `agreement`.

    The rows are the first of `data`, or a bundled sample. Agreement is on the label and every slot.
    """
    source, output = model_folder(model), Path(output)
    refuse_same(source, output)
    check_folder(output, "model export")
    config = read_config(source)
    if config.get("model_type") not in OUR_MODELS or "export_version" in config:
        raise UserError(f"{model} is not a checkpoint that `train` wrote.\n  Only those can be exported.")
    for field, name in _NOT_EXPORTED.items():
        if config.get(field):
            raise UserError(
                f"{model} has {name}, which cannot be exported.\n  Serve the checkpoint itself, or train without it."
            )
    for module in ("onnx", "onnxscript", "onnxruntime"):
        import_extra(module, "onnx")
    rows = list(islice(Source.of(SAMPLE / "test.jsonl" if data is None else data, "test"), CHECKED_ROWS))
    wanted = load(source).answer(rows)
    with loading(model):
        graph = _Graph(load_model(source).float()).eval()
    with whole_folder(output, "model export") as folder:
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            exact = Path(scratch) / "model.onnx"
            _write_graph(graph, config, exact)
            _check_shapes(graph, config, exact)
            (_quantize if int8 else shutil.move)(exact, folder / "model.onnx")
        shutil.copyfile(source / "tokenizer.json", folder / "tokenizer.json")
        served = {name: value for name, value in config.items() if name not in ("auto_map", "custom_pipelines")}
        (folder / "config.json").write_text(
            json.dumps(served | {"export_version": EXPORT_VERSION, "int8": int8}, indent=1), encoding="utf-8"
        )
        given = load(folder).answer(rows)
    same = [
        (left.get("label"), spans(left)) == (right.get("label"), spans(right))
        for left, right in zip(wanted, given, strict=True)
    ]
    return {"rows": len(rows), "agreement": sum(same) / len(rows)}


def _random_inputs(config: dict[str, Any], batch: int, length: int) -> dict[str, torch.Tensor]:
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
def _write_graph(graph: _Graph, config: dict[str, Any], path: Path) -> None:
    batch, tokens = torch.export.Dim("batch"), torch.export.Dim("tokens", min=2, max=config["max_tokens"])
    names = ["logits"] * (config["model_type"] == "embrace-bert") + ["slot_logits"] * bool(config["slot_names"])
    try:
        program = torch.onnx.export(
            graph,
            tuple(_random_inputs(config, 3, min(9, config["max_tokens"] - 1)).values()),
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


def _check_shapes(graph: _Graph, config: dict[str, Any], path: Path) -> None:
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

    from embrace_bert.serving.quantizing import quantize

    model = onnx.load(exact)
    quantize(model)
    onnx.save(model, path)
