"""The speed benchmark's results as Markdown. Parts that have not been measured are left out."""

from functools import reduce
from typing import Any

from benchmarks.store import Store, markdown

# What, against what, the paths of the two figures in the results, and whether more is better.
RATIOS = [
    (
        "One utterance, int8 (ms)",
        "The stock pipeline on BERT-base",
        "serving.int8_latency",
        "serving.pipeline_latency",
        False,
    ),
    ("The same", "SetFit on our encoder", "serving.int8_latency", "serving.setfit.latency", False),
    ("`predict` on int8: start (s)", "The checkpoint", "files.int8.start", "files.checkpoint.start", False),
    ("`predict` on int8: rows/s", "The checkpoint", "files.int8.rate", "files.checkpoint.rate", True),
    ("Training BERT-base: rows/s", "Padded to 128, as in the paper", "training.rate", "training.paper", True),
    ("Chatbot, text to model (s)", "SetFit's defaults", "serving.train_seconds", "serving.setfit.seconds", False),
    ("`typing`: rows/s", "nlpaug's keyboard augmenter", "noise.typing", "noise.nlpaug.rate", True),
    ("`voice`: rows/s", "The same", "noise.voice", "noise.nlpaug.rate", True),
    ("PSSAT: rows/s", "Plain `generate`", "generation.ours", "generation.generate", True),
]


def speed() -> str:
    found: Any = Store("speed").read()
    rows = []
    for what, peer, *paths, more_is_better in RATIOS:
        if paths[0].partition(".")[0] in found:
            ours, theirs = (reduce(dict.__getitem__, path.split("."), found) for path in paths)
            ratio = ours / theirs if more_is_better else theirs / ours
            rows.append([what, peer, *(f"{value:,.{int(value < 100)}f}" for value in (ours, theirs)), f"{ratio:.2f}×"])
    parts = [markdown(["What", "Against", "Ours", "Theirs", "Our speed"], rows)]
    if serving := found.get("serving"):
        parts.append(
            f"Over the three Chatbot test sets, int8 scores {serving['int8']['all_tests']:.1%} and its checkpoint "
            f"{serving['checkpoint']['all_tests']:.1%}. On sphinx the checkpoint scores "
            f"{serving['checkpoint']['sphinx']:.1%} and SetFit {serving['setfit']['accuracy']:.1%}."
        )
    if training := found.get("training"):
        parts.append(f"The embracement layer takes {training['embracement_share']:.1%} of a training step.")
    if growth := found.get("growth"):
        scaling = [
            [f"`{name}`", f"{entry['rows']:,}", f"{entry['time']:.1f}×", f"{entry['memory']:.2f}×"]
            for name, entry in growth.items()
            if name != "run"
        ]
        parts.append(markdown(["Ten times the rows", "From", "Time", "Peak memory"], scaling))
    return "\n\n".join(parts)
