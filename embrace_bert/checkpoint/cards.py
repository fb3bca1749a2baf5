"""Model cards, made from the record of a run."""

import re
import unicodedata
from pathlib import Path

import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from embrace_bert.checkpoint.metric_names import METRICS, shown_metrics
from embrace_bert.checkpoint.record import RunRecord, Scores
from embrace_bert.quiet import printable
from embrace_core.rows import Record


def as_text(value: object) -> str:
    """Keep a user's words from being read as Markdown or HTML."""
    flat = printable(" ".join(str(value).split()))
    return re.sub(
        r"[&<>\\`*\[\]|~$#!{}@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", lambda match: f"&#{ord(match[0])};", flat
    )


_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    finalize=as_text,
)


def render(template: str, header: Record, **values: object) -> str:
    front = yaml.safe_dump({"library_name": "transformers"} | header, sort_keys=False, allow_unicode=True)
    return f"---\n{front}---\n\n{_TEMPLATES.get_template(template).render(**values)}"


def base_model(name: str) -> dict[str, str]:
    """The Hub accepts only a Hub id here."""
    return {"base_model": name} if "/" in name else {}


def _dataset_id(data: str) -> str:
    """The Hub takes only a name in ASCII, and links it if it is a dataset's id."""
    if re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name := data.partition(":")[0], re.ASCII):
        return name
    plain = unicodedata.normalize("NFKD", data).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"\w+", plain))[:96].strip("-") or "data"


def model_card(record: RunRecord, name: str, tests: Scores | None = None, command: str = "") -> str:
    """`tests` holds further results by the name of their data, and `command` rebuilds the checkpoint."""
    task = "text-classification" if record.labels else "token-classification"
    kinds = {"as_given": "validation rows", "noisy": "validation rows with the training noise"}
    results = {kinds[kind]: scores for kind, scores in record.validation.items()} | (tests or {})
    header: Record = {"pipeline_tag": task, "tags": ["embrace-bert", "custom_code"]} | base_model(
        record.settings["encoder"]
    )
    if results:
        header["model-index"] = [
            {
                "name": printable(name),
                "results": [
                    {
                        "task": {"type": task},
                        "dataset": {
                            "name": printable(f"{record.data}, {rows}"),
                            "type": _dataset_id(record.data),
                        },
                        "metrics": [
                            {"type": metric, "name": METRICS[metric], "value": round(value, 4)}
                            for metric, value in scores.items()
                        ],
                    }
                    for rows, scores in results.items()
                ],
            }
        ]
    return render(
        "model_card.md.jinja",
        header,
        record=record,
        name=name,
        folder=name if re.fullmatch(r"[^\W_]+([-._][^\W_]+)*", name) else "path/to/checkpoint",
        results=results,
        metrics=shown_metrics(results.values()),
        command=command,
    )
