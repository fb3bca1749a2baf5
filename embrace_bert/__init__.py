"""Intent and slot models that hold up on a speech recogniser's output. Names load on first use."""

from importlib import import_module
from typing import Any

__version__ = "0.3.0"

_HOMES = {
    "EmbraceBertConfig": "embrace_bert.auto",
    "EmbraceBertForSequenceClassification": "embrace_bert.auto",
    "SlotTaggerConfig": "embrace_bert.auto",
    "SlotTaggerForTokenClassification": "embrace_bert.auto",
    "Source": "dataset_scripts.sources",
    "TrainingJob": "embrace_bert.workflows.train",
    "UserError": "embrace_core.errors",
    "augment": "embrace_bert.workflows.augment",
    "evaluate": "embrace_bert.evaluation.report",
    "export": "embrace_bert.workflows.export",
    "load": "embrace_bert.inference.loading",
    "metric_path": "embrace_bert.metrics.modules",
    "read_value": "embrace_bert.workflows.read_value",
    "train": "embrace_bert.workflows.train",
    "transcribe": "embrace_bert.workflows.transcribe",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
