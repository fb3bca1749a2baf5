"""One function for each command. Each imports what it needs, so that commands without a model never load torch."""

import json
import logging
import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from dataset_scripts.formats import output_format, write_rows
from dataset_scripts.outputs import check_file, refuse_same, whole_file
from dataset_scripts.rows import ReadOptions, checked
from dataset_scripts.sources import Source
from embrace_bert.cli import printing
from perturbation_aug.errors import UserError, unknown
from perturbation_aug.utterance import Row

logger = logging.getLogger(__name__)
_READING = ("config", "split", "text_column", "label_column", "encoding")


def run(command: str, options: dict[str, Any]) -> int:
    reading = {name: options.pop(name) for name in _READING if name in options}
    if command == "predict" and not options.get("texts"):
        options.setdefault("data", "-")
    if "data" in options:
        split = "test" if command in ("predict", "evaluate", "export") else "train"
        options["data"] = Source.of(Source(options["data"], **reading), split)
    if output := options.get("output") or options.get("html"):
        if "data" in options:
            options["data"].refuse_as_output(output)
        for given in map(options.get, ("train", "noise", "checkpoint", "encoder", "base", "transcripts")):
            for path in given if isinstance(given, list) else [given]:
                refuse_same(path, output)
    return globals()[command.replace("-", "_")](**options) or 0


def demo(output: Path, **settings: Any) -> None:
    from embrace_bert.demo.running import run_demo

    printing.demo(*run_demo(output, **settings), output)


def train(data: Source, output: Path, **settings: Any) -> None:
    from embrace_bert.training.job import train

    printing.trained(train(data, output, **settings), output)


def predict(
    model: str, texts: Sequence[str] = (), data: Source | None = None, as_json: bool = False, min_score: float = 0
) -> None:
    from embrace_bert.serving.loading import load
    from embrace_bert.serving.pipes import arriving_rows

    groups: Iterable[Iterable[Row]]
    if data is None:
        groups = [checked(((f"text {number}", text) for number, text in enumerate(texts, 1)), ReadOptions())]
    elif texts:
        raise UserError("there are both texts and --input.\n  Give one or the other.")
    elif data.name == "-":
        groups = arriving_rows(sys.stdin.buffer, "standard input", data.options)
    elif Path(data.name).is_fifo() or Path(data.name).is_char_device():
        groups = arriving_rows(Path(data.name).open("rb"), data.name, data.options)  # noqa: SIM115
    else:
        groups = [iter(data)]
    predictor = load(model)
    for rows in groups:
        for prediction in predictor.stream(rows, min_score):
            print(printing.as_json(prediction) if as_json else printing.prediction(prediction))
        sys.stdout.flush()


def evaluate(model: str, data: Source, as_json: bool = False, fail_under: Sequence[str] = (), **settings: Any) -> int:
    from embrace_bert.evaluation.report import evaluate
    from embrace_bert.evaluation.verdict import failed_gates, parse_gate

    gates = list(map(parse_gate, fail_under))
    if "html" in settings:
        check_file(settings["html"])
    if "train" in settings:
        settings["train"] = data.beside(settings["train"], "train")
    settings["transcripts"] = [data.beside(name, "test") for name in settings.get("transcripts", ())]
    if any(other and other.options == data.options for other in (settings.get("train"), *settings["transcripts"])):
        data = data.without_unfit_options()  # the flags were meant for that other file
    report = evaluate(model, data, **settings)
    if as_json:
        print(json.dumps(report, indent=1))
    else:
        printing.report(report)
    if "html" in settings:
        logger.info("The report is in %s.", settings["html"])
    failures = failed_gates(report, gates)
    for failure in failures:
        print(f"failed: {failure}", file=sys.stderr)
    return int(bool(failures))


def _without(rows: Iterable[Row], columns: Sequence[str]) -> Iterable[Row]:
    seen: dict[str, Any] = {}
    for row in rows:
        seen |= row
        yield {name: value for name, value in row.items() if name not in columns}
    if seen and (absent := [name for name in columns if name not in seen]):
        raise unknown("column", absent[0], seen)


def augment(data: Source, output: Path, **settings: Any) -> None:
    from embrace_bert.augmenting import augment

    dropped = () if output_format(output).has_columns else ("source", "noise")
    if dropped:
        logger.warning("the format of %s has no columns for each row's source and noise, so they are left out.", output)
    printing.wrote(write_rows(_without(augment(data, **settings), dropped), output), output)


def check(data: Source, test: str | None = None, as_json: bool = False) -> None:
    from dataset_scripts.inspection import inspect_rows

    rows = data.located()
    held_out = data.held_out_splits() if test is None else [data.beside(test, "test").located()]
    found = inspect_rows(rows, held_out)
    if as_json:
        print(json.dumps(found, indent=1))
    else:
        printing.inspection(found)


def convert(data: Source, output: Path, tags: bool = False, drop: Sequence[str] = ()) -> None:
    if "text" in drop:
        raise UserError("every row needs its text.\n  Leave out --drop text.")
    printing.wrote(write_rows(_without(data, drop), output, tags), output)


def corpus(name: str, output: Path) -> None:
    from dataset_scripts.corpora import CORPORA
    from dataset_scripts.corpora.build import build

    if name not in CORPORA:
        raise unknown("corpus", name, CORPORA)
    counts = build(CORPORA[name], output)
    printing.table(
        ["Config", "Split", "Rows"],
        [(config, split, f"{rows:,}") for config, splits in counts.items() for split, rows in splits.items()],
        left=2,
    )
    printing.say(f'Wrote {output}. Open it with load_dataset("{output}", "{next(iter(counts))}").')


def transcribe(data: Source, output: Path, **settings: Any) -> None:
    from embrace_bert.transcribing import transcribe

    own = any(":" in settings.get(engine, "") for engine in ("speaker", "recogniser"))
    settings.setdefault("num_proc", 1 if own else min(os.cpu_count() or 1, 8))
    result = transcribe(data, output, **settings)
    printing.wrote(int(result["rows"]), output)
    printing.say(f"The word error rate is {result['word_error_rate']:.1%}.")
    if result["lost_slots"]:
        logger.warning("%d slots were not heard at all, and are left out of their rows.", result["lost_slots"])


def fit_noise(data: Source, output: Path) -> None:
    from perturbation_aug.channel.fitting import fit_channel, logged_pairs

    check_file(output)
    channel = fit_channel(logged_pairs(data, data.name))
    with whole_file(output) as draft:
        draft.write_text(channel.to_json(), encoding="utf-8")
    printing.say(
        f"Learnt from {channel.rows:,} pairs with a word error rate of {channel.word_error_rate:.1%}. Train with "
        f"--noise {output}."
    )


def pretrain(data: Source, output: Path, **settings: Any) -> None:
    from embrace_bert.training.bart import pretrain

    pretrain(data, output, **settings)
    printing.say(f"Saved {output}. Use it with --noise pssat --checkpoint {output}.")


def export(model: str, output: Path, **settings: Any) -> None:
    from embrace_bert.serving.export import export

    result = export(model, output, **settings)
    rows = "of your rows" if "data" in settings else "sample rows (--data checks your own)"
    printing.say(
        f"Wrote {output}. It agrees with the checkpoint on {result['agreement']:.1%} of {result['rows']} {rows}."
    )


def push(folder: Path, repo_id: str, private: bool = False) -> None:
    from embrace_bert.hub.pushing import push

    printing.say(f"Pushed to {push(folder, repo_id, private)}")
