"""Rewrite the tables in the docs from the stored results: `python -m benchmarks.tables`.

A table stands between the lines `<!-- table: NAME -->` and `<!-- end -->`. A run that is missing shows as a dash.
"""

import re
from collections.abc import Callable
from fnmatch import fnmatch
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from scipy.stats import t as student

from benchmarks import published
from benchmarks.reworded import STYLES
from benchmarks.speed_table import speed
from benchmarks.store import Store, markdown
from embrace_bert.metrics.scoring import recovery_rate
from embrace_bert.training.variants import VARIANTS

ROOT = Path(__file__).parents[1]
MISSING = "–"


def runs(store: str, pattern: str) -> list[dict[str, Any]]:
    return [entry for name, entry in Store(store).read().items() if fnmatch(name, pattern)]


def figure(pattern: str, test: str, metric: str, bounds: bool = True) -> str:
    """The mean over seeds, of the score and of each end of its interval."""
    found = [
        run["tests"][test][metric] for run in runs("robustness", f"{pattern}/*") if metric in run["tests"].get(test, ())
    ]
    if not found:
        return MISSING
    if not isinstance(found[0], list):
        return f"{mean(found):.2f}"
    value, low, high = (100 * mean(column) for column in zip(*found, strict=True))
    return f"{value:.1f} ({low:.0f}–{high:.0f})" if bounds else f"{value:.1f}"


def intents(bounds: bool) -> str:
    methods = {"default": "embrace-bert", "none": "`--noise none`", "svm": "Linear SVM"}
    if not bounds:
        del methods["none"]
    rows = [
        [
            f"{corpus.title()}, {test}",
            *(figure(f"{corpus}/{method}", test, "accuracy", bounds) for method in methods),
            str(best),
        ]
        for (corpus, test), best in published.BEST_INTENTS.items()
    ]
    return markdown(["Intent accuracy", *methods.values(), "The paper's best"], rows)


def slots() -> str:
    rows = [
        [
            f"RADDLE, {test}",
            *(figure(f"raddle/{run}", test, "slot_f1", False) for run in ("default", "none")),
            str(best),
        ]
        for test, best in zip(RADDLE, published.PSSAT_TABLE_5["pssat"], strict=True)
    ]
    return markdown(["Slot F1", "embrace-bert", "`--noise none`", "PSSAT on BERT-base"], rows)


def robustness(title: str, metric: str, patterns: dict[str, str], tests: list[str]) -> str:
    rows = [[name, *(figure(pattern, test, metric) for test in tests)] for name, pattern in patterns.items()]
    return markdown([title, *tests], [row for row in rows if set(row[1:]) != {MISSING}])


def encoders() -> str:
    rows = [
        [
            name,
            *(figure(f"snips-30/{run}", test, "accuracy") for test in ("clean", "witai", "sphinx")),
            str(found["cpu_seconds"]),
        ]
        for run, name in {
            "bert-tiny": "BERT, 2 layers of 128",
            "default": "MiniLM-L6 (the default)",
            "minilm-l12": "MiniLM-L12",
        }.items()
        for found in runs("robustness", f"snips-30/{run}/0")
    ]
    return markdown(["Encoder", "clean", "witai", "sphinx", "CPU seconds"], rows)


def certainty() -> str:
    rows = [
        [
            f"{corpus.title()}, {test}",
            *(figure(f"{corpus}/default", test, metric) for metric in ("calibration_error", "scope_auroc")),
        ]
        for corpus, test in published.BEST_INTENTS
    ]
    return markdown(["Test set", "Calibration error", "Out-of-scope AUROC"], rows)


def embracebert(grid: str) -> str:
    def cell(variant: str, trained: str, test: str, paper: float) -> str:
        values = [100 * run[test] for run in runs("embracebert_paper", f"{grid}/{variant}/{trained}/*")]
        if len(values) < 2:
            return f"{MISSING} [{paper}]"
        margin = student.ppf(0.975, len(values) - 1) * stdev(values) / len(values) ** 0.5
        return f"{mean(values):.1f} ± {margin:.1f} [{paper}]"

    settings = [("clean", "clean"), ("clean", "witai"), ("clean", "sphinx"), ("witai", "witai"), ("sphinx", "sphinx")]
    rows = [
        [f"`{variant}`", *(cell(variant, *setting, paper) for setting, paper in zip(settings, papers, strict=True))]
        for variant, papers in zip(VARIANTS, published.EMBRACEBERT, strict=True)
        if runs("embracebert_paper", f"{grid}/{variant}/*")
    ]
    return markdown(["Trained → tested", *(f"{trained} → {test}" for trained, test in settings)], rows)


def pssat(table: str, tests: list[str], papers: dict[str, tuple[float, ...]]) -> str:
    def values(method: str) -> dict[str, list[float]]:
        found = runs("pssat_paper", f"small/{table}/{method}/*")
        return (
            {
                test: [100 * mean(run["tests"][test][part] for run in found) for part in range(3)]
                for test in ("clean", *tests)
            }
            if found
            else {}
        )

    rows, plain = [], values("none")
    for method in published.PSSAT_METHODS:
        if ours := values(method):
            shown = [f" [{paper}]" for paper in papers[method]] if method in papers else [""] * len(tests)
            cells = [
                f"{ours[test][0]:.1f} ({ours[test][1]:.0f}–{ours[test][2]:.0f}){paper}"
                for test, paper in zip(tests, shown, strict=True)
            ]
            rates = [recovery_rate(ours[test][0], plain[test][0], plain["clean"][0]) for test in tests]
            rows.append(
                [
                    method,
                    *cells,
                    f"{mean(defined):.0%}" if (defined := [rate for rate in rates if rate is not None]) else MISSING,
                ]
            )
    return markdown(["Slot F1", *tests, "Recovery"], rows)


def generated() -> str:
    sample = [row for run in runs("pssat_paper", "small/generation/snips/tuned") for row in run["sample"]]
    return markdown(
        ["Original", "Generated", "Masking"],
        [[before, after, kind.removeprefix("pssat-")] for before, after, kind in sample],
    )


def yields() -> str:
    rows = [
        [
            *run["run"].split("/")[2:],
            f"{run['yield']:.0%}",
            f"{run['outcomes']['kept']:,} of {sum(run['outcomes'].values()):,}",
        ]
        for run in runs("pssat_paper", "small/generation/*")
    ]
    return markdown(["Corpus", "BART", "Rows that gave a new row", "Kept by the filter"], rows)


RADDLE = ["clean", "speech", "paraphrase", "verbose", "simplify"]
SIZES = {
    f"{size} rows, {method}": f"snips-{size}/{method}"
    for size in (30, 300)
    for method in ("default", "no-ngrams", "none", "svm")
}
TABLES: dict[str, Callable[[], str]] = {
    "headline": lambda: f"{intents(False)}\n\n{slots()}",
    "intents": lambda: intents(True),
    "certainty": certainty,
    "encoders": encoders,
    "snips-slots": lambda: "\n\n".join(
        robustness(title, metric, {"embrace-bert": "snips-slots/default"}, ["clean", "typing"])
        for title, metric in (("Snips slot F1", "slot_f1"), ("Its intent accuracy", "accuracy"))
    ),
    "raddle": lambda: robustness(
        "RADDLE slot F1",
        "slot_f1",
        {"embrace-bert": "raddle/default", "`--noise none`": "raddle/none"},
        [*RADDLE, "typing"],
    ),
    "raddle-ablations": lambda: robustness(
        "Slot F1, validation",
        "slot_f1",
        {method: f"raddle-short/{method}" for method in ("default", "voice-alone")},
        ["clean", *STYLES],
    ),
    "fitted": lambda: robustness(
        "Snips intents",
        "accuracy",
        {"voice": "snips/default", "fitted channel": "snips/fitted"},
        ["clean", "witai", "sphinx"],
    ),
    "dstc2": lambda: robustness(
        "DSTC2 dev",
        "accuracy",
        {
            "Trained on references, SVM": "dstc2-references/svm",
            "Trained on references, fitted channel": "dstc2-references/fitted",
            "Trained on transcripts, SVM": "dstc2/svm",
            "Trained on transcripts with their lists": "dstc2/default",
        },
        ["best guess", "lists"],
    ),
    "ablations": lambda: robustness("Snips, held-out training rows", "accuracy", SIZES, ["clean", "witai", "sphinx"]),
    "embracebert-base": lambda: embracebert("base"),
    "embracebert-small": lambda: embracebert("small"),
    "pssat-1": lambda: pssat("raddle-lstm", RADDLE, published.PSSAT_TABLE_1),
    "pssat-5": lambda: pssat("raddle-bert", RADDLE, published.PSSAT_TABLE_5),
    "pssat-6": lambda: pssat("snips-lstm", ["clean", "hom", "app", "con"], published.PSSAT_TABLE_6),
    "pssat-2": lambda: pssat("snips-lstm", ["hom+app", "hom+con", "con+app", "hom+con+app"], published.PSSAT_TABLE_2),
    "pssat-yield": yields,
    "pssat-sample": generated,
    "speed": speed,
}


def filled(page: str) -> str:
    return re.sub(
        r"(?s)(<!-- table: (\S+) -->\n).*?(<!-- end -->)",
        lambda match: f"{match[1]}{TABLES[match[2]]()}\n{match[3]}",
        page,
    )


if __name__ == "__main__":
    for path in (ROOT / "README.md", ROOT / "docs" / "results.md"):
        path.write_text(filled(path.read_text(encoding="utf-8")), encoding="utf-8")
