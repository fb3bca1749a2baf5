"""The two papers' tables as Markdown, with their own figures in square brackets."""

from statistics import mean, stdev

from scipy.stats import t as student

from benchmarks import published
from benchmarks.store import MISSING, Store, markdown
from embrace_bert.metrics.scoring import recovery_rate
from embrace_bert.training.variants import VARIANTS


def embracebert(grid: str) -> str:
    def cell(variant: str, trained: str, test: str, paper: float) -> str:
        values = [100 * run[test] for run in Store("embracebert_paper").matching(f"{grid}/{variant}/{trained}/*")]
        if len(values) < 2:
            return f"{MISSING} [{paper}]"
        margin = student.ppf(0.975, len(values) - 1) * stdev(values) / len(values) ** 0.5
        return f"{mean(values):.1f} ± {margin:.1f} [{paper}]"

    settings = [("clean", "clean"), ("clean", "witai"), ("clean", "sphinx"), ("witai", "witai"), ("sphinx", "sphinx")]
    rows = [
        [f"`{variant}`", *(cell(variant, *setting, paper) for setting, paper in zip(settings, papers, strict=True))]
        for variant, papers in zip(VARIANTS, published.EMBRACEBERT, strict=True)
        if Store("embracebert_paper").matching(f"{grid}/{variant}/*")
    ]
    return markdown(["Trained → tested", *(f"{trained} → {test}" for trained, test in settings)], rows)


def pssat(table: str, tests: list[str], papers: dict[str, tuple[float, ...]]) -> str:
    def values(method: str) -> dict[str, list[float]]:
        found = Store("pssat_paper").matching(f"small/{table}/{method}/*")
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
    sample = [row for run in Store("pssat_paper").matching("small/generation/snips/tuned") for row in run["sample"]]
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
        for run in Store("pssat_paper").matching("small/generation/*")
    ]
    return markdown(["Corpus", "BART", "Rows that gave a new row", "Kept by the filter"], rows)
