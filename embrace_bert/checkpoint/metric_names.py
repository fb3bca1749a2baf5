"""What the metrics are called, in cards, reports and the terminal."""

from collections.abc import Iterable, Mapping

METRICS = {
    "command_accuracy": "Commands",
    "accuracy": "Accuracy",
    "macro_f1": "Macro F1",
    "slot_f1": "Slot F1",
    "utterance_accuracy": "Whole utterance",
}


def shown_metrics(results: Iterable[Mapping[str, object]]) -> dict[str, str]:
    """The titles of the metrics in `results`. With no slots, whole-utterance accuracy would repeat the accuracy."""
    present = {name for result in results for name in result}
    if "accuracy" in present and "slot_f1" not in present:
        present.discard("utterance_accuracy")
    return {name: title for name, title in METRICS.items() if name in present}
