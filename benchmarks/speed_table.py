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
    ("`serve`, one request (ms)", "A call in the process", "server.latency", "server.direct_latency", False),
    ("`serve`, 50 clients: rows/s", "One-row calls in the process", "server.rate", "server.direct_rate", True),
    ("One utterance, 10,000 names (ms)", "Ten names", "lists.latency", "lists.short_latency", False),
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
    if (server := found.get("server")) and (lists := found.get("lists")):
        parts.append(
            f"{server['equal']:,} of the server's 5,000 answers equal `predict`'s. "
            f"Indexing the 10,000 names takes {lists['indexing']:.1f} s."
        )
    if training := found.get("training"):
        parts.append(f"The embracement layer takes {training['embracement_share']:.1%} of a training step.")
    if growth := found.get("growth"):
        scaling = [
            [f"`{name}`", f"{entry['rows']:,}", f"{entry['time']:.1f}×", f"{entry['memory']:.2f}×"]
            for name, entry in growth.items()
            if name not in ("run", "commit", "settings")
        ]
        parts.append(markdown(["Ten times the rows", "From", "Time", "Peak memory"], scaling))
    return "\n\n".join(parts)


def training_cost() -> str:
    found, rows = Store("training_cost").read(), []
    for name, run in found.items():
        if "before" in run:
            now, before = run["now"]["cpu_seconds"], run["before"]["cpu_seconds"]
            rows.append(
                [name, f"{now:.0f}", f"{before:.0f}", f"{before / now:.1f}×", f"{run['now']['megabytes']:,.0f}"]
            )
    parts = [markdown(["Data", "CPU seconds", "Version 0.1", "Speed-up", "Peak memory (MB)"], rows)]
    if busy := found.get("busy"):
        ratio = busy["busy"]["seconds"] / busy["alone"]["seconds"]
        parts.append(f"Beside two busy programs, training takes {ratio:.1f} times as long as alone.")
    if labels := found.get("labels"):
        parts.append(f"1,000 labels on 10,000 rows need {labels['now']['megabytes']:,.0f} MB.")
    return "\n\n".join(parts)
