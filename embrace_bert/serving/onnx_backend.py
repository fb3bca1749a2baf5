"""Run an export with onnxruntime. This file imports neither torch nor transformers."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from embrace_bert.serving.predictor import Logits
from perturbation_aug.errors import check_version, import_extra

EXPORT_VERSION = 1


def open_session(path: Path) -> Any:
    runtime = import_extra("onnxruntime", "onnx")
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1  # an utterance is too small to share out; rows run side by side instead
    options.log_severity_level = 4
    return runtime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


class OnnxBackend:
    """Each row runs alone. int8 takes its scale from the whole input, so in a batch rows would change each other."""

    def __init__(self, folder: Path, config: Mapping[str, Any]) -> None:
        check_version(f"the export {folder}", config["export_version"], EXPORT_VERSION)
        self._session = open_session(folder / "model.onnx")
        self._names = [output.name for output in self._session.get_outputs()]
        self._threads = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()

    def __call__(self, sequences: Sequence[Sequence[int]]) -> list[Logits]:
        if len(sequences) < 4:
            return list(map(self._run, sequences))
        with ThreadPoolExecutor(self._threads) as pool:
            return list(pool.map(self._run, sequences))

    def _run(self, ids: Sequence[int]) -> Logits:
        input_ids = np.array([ids], np.int64)
        outputs = self._session.run(None, {"input_ids": input_ids, "attention_mask": np.ones_like(input_ids)})
        named = {name: output[0] for name, output in zip(self._names, outputs, strict=True)}
        return named.get("logits"), named.get("slot_logits")
