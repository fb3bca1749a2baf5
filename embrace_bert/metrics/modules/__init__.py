"""Our metrics as `evaluate` modules. Each file is a thin wrapper that `evaluate.load` reads without a network."""

from pathlib import Path

from embrace_core.errors import unknown


def metric_path(name: str) -> str:
    """The path to give `evaluate.load` for "intent_scores", "slot_f1", "utterance_accuracy" or "recovery_rate"."""
    paths = {path.stem: path for path in sorted(Path(__file__).parent.glob("[!_]*.py"))}
    if name not in paths:
        raise unknown("metric", name, paths)
    return str(paths[name])
