"""Open a checkpoint or an export, from a folder or the Hub. No downloaded code is run."""

import json
from pathlib import Path
from typing import Any

from embrace_bert.models.decoding import FORMAT_VERSION
from embrace_bert.serving.predictor import Backend, CheckpointPredictor, Predictor
from perturbation_aug.errors import UserError, check_version
from perturbation_aug.pretrained import loading, model_folder

OUR_MODELS = ("embrace-bert", "slot-tagger")


def read_config(folder: Path) -> dict[str, Any]:
    with loading(folder):
        config = dict(json.loads((folder / "config.json").read_text(encoding="utf-8")))
    if config.get("model_type") in OUR_MODELS:
        check_version(f"the checkpoint {folder}", config.get("format_version"), FORMAT_VERSION)
    return config


def load(model: str | Path) -> Predictor:
    """Open a checkpoint, an export, or any stock text or token classifier. An export needs no torch."""
    folder = model_folder(model)
    config = read_config(folder)
    backend: Backend
    with loading(model):
        if config.get("model_type") not in OUR_MODELS:
            from embrace_bert.serving.foreign import StockPredictor

            return StockPredictor(folder, config)
        if not (folder / "tokenizer.json").is_file():
            raise UserError(
                f"{model} has no tokenizer.json.\n"
                "  Save the tokenizer beside the model, with tokenizer.save_pretrained."
            )
        if "export_version" in config:
            from embrace_bert.serving.onnx_backend import OnnxBackend

            backend = OnnxBackend(folder, config)
        else:
            import torch

            from embrace_bert.serving.torch_backend import TorchBackend, load_model

            backend = TorchBackend(load_model(folder).to("cuda" if torch.cuda.is_available() else "cpu"))
        return CheckpointPredictor((folder / "tokenizer.json").read_text(encoding="utf-8"), config, backend)
