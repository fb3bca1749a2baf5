"""The speed benchmark's results as Markdown. Parts that have not been measured are left out."""

from functools import reduce
from typing import Any

from benchmarks.store import Store, markdown

# What, against what, the paths of the two figures in the results, and whether more is better.
RATIOS = [
    ("`predict`, one text (ms)", "Importing onnxruntime and tokenizers", "start.chatbot", "start.imports", False),
    ("The same, with lists and types", "The same", "start.demo", "start.imports", False),
    ("`serve`, one request (ms)", "A call in the process", "server.latency", "server.direct_latency", False),
    ("`serve`, 50 clients: rows/s", "One-row calls in the process", "server.rate", "server.direct_rate", True),
    ("One utterance, 10,000 names (ms)", "Ten names", "lists.latency", "lists.short_latency", False),
    ("`predict` on int8: start (s)", "The checkpoint", "files.int8.start", "files.checkpoint.start", False),
    ("`predict` on int8: rows/s", "The checkpoint", "files.int8.rate", "files.checkpoint.rate", True),
    ("Training BERT-base: rows/s", "Padded to 128, as in the paper", "training.rate", "training.paper", True),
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
    if files := found.get("files"):
        parts.append(
            f"Over the three Chatbot test sets, int8 scores {files['int8']['accuracy']:.1%} and its checkpoint "
            f"{files['checkpoint']['accuracy']:.1%}."
        )
    if (server := found.get("server")) and (lists := found.get("lists")):
        parts.append(
            f"{server['equal']:,} of the server's 5,000 answers equal `predict`'s. "
            f"Indexing the 10,000 names takes {lists['indexing']:.1f} s."
        )
    if training := found.get("training"):
        parts.append(f"The embracement layer takes {training['embracement_share']:.1%} of a training step.")
    return "\n\n".join([parts[0], " ".join(parts[1:])])


def growth() -> str:
    rows = []
    for name, run in Store("speed").read().get("growth", {}).get("commands", {}).items():
        time, memory = (run["large"][figure] / run["small"][figure] for figure in ("seconds", "megabytes"))
        tiny, small, large = (run[size]["seconds"] for size in ("tiny", "small", "large"))
        further = (large - small) / (10 * (small - tiny))
        rows.append([name, f"{run['rows']:,}", f"{time:.1f}×", f"{further:.2f}×", f"{memory:.2f}×"])
    return markdown(["Ten times the rows", "From", "Time", "Time for a further row", "Peak memory"], rows)
