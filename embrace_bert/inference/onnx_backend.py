"""Run an export with onnxruntime. This file imports neither torch nor transformers."""

import os
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from embrace_bert.checkpoint.config import StoredConfig
from embrace_bert.inference.outputs import Outputs
from embrace_core.errors import check_version, import_extra
from embrace_core.telemetry import turn_off_telemetry

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

EXPORT_VERSION = 3
TOKENS_PER_BATCH = 256
FEW_TOKENS = 24  # starting threads for these would take longer than it saves


def open_session(path: Path, int8: bool = False) -> "InferenceSession":
    turn_off_telemetry()
    runtime = import_extra("onnxruntime", "onnx")
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1  # an utterance is too small to share out; batches run side by side instead
    options.log_severity_level = 4
    if int8:  # rewriting the graph would double the time to open it, and hardly finds a step to save
        options.graph_optimization_level = runtime.GraphOptimizationLevel.ORT_DISABLE_ALL
    slower = ["SkipLayerNormFusion"]  # on a CPU, the fused step takes longer than its two parts
    return runtime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"], disabled_optimizers=slower)


class OnnxBackend:
    """Rows of one length run together, so none is padded, and batches run side by side."""

    def __init__(self, folder: Path, config: StoredConfig) -> None:
        check_version(f"the export {folder}", config["export_version"], EXPORT_VERSION)
        self._session = open_session(folder / "model.onnx", bool(config.get("int8")))
        self._names = [output.name for output in self._session.get_outputs()]
        self._threads = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()

    def __call__(self, sequences: Sequence[Sequence[int]]) -> list[Outputs]:
        by_length = defaultdict(list)
        for at, ids in enumerate(sequences):
            by_length[len(ids)].append(at)
        batches = []
        for length, places in by_length.items():
            size = max(TOKENS_PER_BATCH // length, 1)
            batches += [places[start : start + size] for start in range(0, len(places), size)]
        inputs = [np.array([sequences[at] for at in batch], np.int64) for batch in batches]
        if self._threads == 1 or sum(map(len, sequences)) <= FEW_TOKENS or len(batches) < 2:
            outputs = list(map(self._run, inputs))
        else:
            with ThreadPoolExecutor(self._threads) as pool:
                outputs = list(pool.map(self._run, inputs))
        results = dict(zip(chain(*batches), chain(*outputs), strict=True))
        return [results[at] for at in range(len(sequences))]

    def _run(self, input_ids: np.ndarray) -> list[Outputs]:
        outputs = self._session.run(None, {"input_ids": input_ids, "attention_mask": np.ones_like(input_ids)})
        named = dict(zip(self._names, outputs, strict=True))
        return [Outputs.of(named, row, len(ids)) for row, ids in enumerate(input_ids)]
