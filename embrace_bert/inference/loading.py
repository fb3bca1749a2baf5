"""Open a checkpoint or an export, from a folder or the Hub. No downloaded code is run."""

from pathlib import Path

from dataset_scripts.values import GivenValues, read_values
from embrace_bert.checkpoint.config import OUR_MODELS, read_config
from embrace_bert.inference.checkpoint_predictor import CheckpointPredictor
from embrace_bert.inference.outputs import Backend
from embrace_bert.inference.predictor import Predictor
from embrace_bert.inference.reader import Reader
from embrace_bert.understanding.knowledge import Knowledge
from embrace_core.errors import UserError, loading
from perturbation_aug.pretrained import model_folder


def load(model: str | Path, *, values: GivenValues | None = None, recogniser: str | Path | None = None) -> Predictor:
    """Open a checkpoint, an export, or any stock text or token classifier. An export needs no torch.

    `values`, a file or a dict, replace the stored entries of the slots that they name. `recogniser` is the Whisper
    checkpoint for sound. It is loaded when it is first needed, and the default suits the model's language.
    """
    checked = None if values is None else read_values(values)
    return _open(model).adjusted(checked).with_recogniser(recogniser)


def _open(model: str | Path) -> Predictor:
    folder = model_folder(model)
    config = read_config(folder)
    backend: Backend
    with loading(model):
        if config.get("model_type") not in OUR_MODELS:
            from embrace_bert.inference.stock import StockPredictor

            return StockPredictor(folder, config)
        if not (folder / "tokenizer.json").is_file():
            raise UserError(
                f"{model} has no tokenizer.json.\n"
                "  Save the tokenizer beside the model, with tokenizer.save_pretrained."
            )
        if "export_version" in config:
            from embrace_bert.inference.onnx_backend import OnnxBackend

            backend = OnnxBackend(folder, config)
        else:
            import torch

            from embrace_bert.checkpoint.weights import load_model
            from embrace_bert.inference.torch_backend import TorchBackend

            backend = TorchBackend(load_model(folder).to("cuda" if torch.cuda.is_available() else "cpu"))
        reader = Reader((folder / "tokenizer.json").read_text(encoding="utf-8"), config, backend)
        return CheckpointPredictor(reader, config, Knowledge.load(folder))
