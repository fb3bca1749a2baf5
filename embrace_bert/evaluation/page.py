"""The report as one HTML file that needs no network."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from dataset_scripts.outputs import whole_file
from embrace_bert.checkpoint.metric_names import shown_metrics
from embrace_bert.evaluation.explaining import changes
from embrace_bert.evaluation.plot import layout, threshold_layout
from embrace_bert.evaluation.results import (
    Annotation,
    Failure,
    Report,
)
from embrace_bert.evaluation.verdict import PHRASES, bases, percent, points
from embrace_bert.quiet import printable
from embrace_bert.understanding.prediction import described
from embrace_core.languages import Language, get_language
from embrace_core.rows import Span

# For each slot or gap between slots: the slot's name, and its pieces with whether they were misheard.
Stretches = list[tuple[str | None, list[tuple[bool, str]]]]

MOST_CHARACTERS = 300


def _marked(row: Annotation, changed: Sequence[tuple[int, int]]) -> Stretches:
    """Cut the text into slots and what lies between, and each of those into changed and unchanged pieces."""
    text = row["text"] if len(row["text"]) <= MOST_CHARACTERS else row["text"][:MOST_CHARACTERS] + "…"

    def slot_at(at: int) -> Span | None:
        return next((slot for slot in row["slots"] if slot["start"] <= at < slot["end"]), None)

    def is_changed(at: int) -> bool:
        return any(start <= at < end for start, end in changed)

    return [
        (
            slot["name"] if slot else None,
            [(differs, "".join(text[at] for at in piece)) for differs, piece in groupby(stretch, is_changed)],
        )
        for slot, stretch in groupby(range(len(text)), slot_at)
    ]


def _lines(failure: Failure, language: Language) -> list[tuple[str, Stretches]]:
    clean, given, predicted = failure["clean"], failure["given"], failure["predicted"]
    differences = changes(clean["text"], given["text"], language) if clean else []
    said, heard = [left for left, _ in differences], [right for _, right in differences]
    lines = [("Said", _marked(clean, said))] if clean else []
    lines.append(("Heard" if clean else "Text", _marked(given, heard)))
    return lines + ([("Found", _marked(predicted, ()))] if predicted["slots"] != given["slots"] else [])


def _breakable(name: str) -> Markup:
    """Let a long name wrap after its dots and underscores. `join` escapes the parts."""
    return Markup("<wbr>").join(re.split(r"(?<=[._/+])", name))


def write_page(report: Report, path: Path) -> None:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        finalize=lambda value: type(value)(printable(value)) if isinstance(value, str) else value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "percent": percent,
        "points": points,
        "lines": partial(_lines, language=get_language(report["language"])),
        "described": described,
        "breakable": _breakable,
    }
    page = templates.get_template("page.html.jinja").render(
        report,
        plot=layout(report),
        curves=threshold_layout(report),
        bases=bases(report),
        phrase=PHRASES[report["metric"]],
        metrics=shown_metrics(report["conditions"].values()),
    )
    with whole_file(path) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace")
