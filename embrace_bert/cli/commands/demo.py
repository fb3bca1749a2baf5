"""`embrace-bert demo`."""

from argparse import ArgumentParser
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from embrace_bert.checkpoint.metric_names import shown_metrics
from embrace_bert.cli.flags import Commands, new_command
from embrace_bert.cli.printing import say, table
from embrace_bert.evaluation.results import Report, figures
from embrace_bert.evaluation.verdict import percent
from embrace_bert.understanding.prediction import Prediction, described
from embrace_core.rows import Json, Row

if TYPE_CHECKING:
    from embrace_bert.workflows.demo import Case


def add_to(commands: Commands) -> ArgumentParser:
    command = new_command(
        commands, "demo", "train with and without noise on a small sample, and compare on real transcripts"
    )
    command.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("embrace-bert-demo"),
        metavar="DIR",
        help="for the models and the report (default: %(default)s)",
    )
    command.add_argument("--encoder", metavar="ID", help="as for train")
    command.add_argument("--steps", type=int, metavar="N", help="training steps for each model (default: 300)")
    return command


def run(output: Path, **settings: Json) -> None:
    from embrace_bert.workflows.demo import run_demo

    show(*run_demo(output, **settings), output)


def _was_misheard(row: Row) -> bool:
    """The most telling examples are those in which a value had to be found by its sound."""
    return any(row["text"][slot["start"] : slot["end"]] not in row["reference"].lower() for slot in row["slots"])


def _action(prediction: Prediction) -> str:
    return "; ".join(map(described, prediction["commands"])) or f"no action: {prediction['declined']}"


def show(found: "Report", only: "Mapping[str, list[Case]]", output: Path) -> None:
    real = found["conditions"]["as_given"]
    say(
        "\n"
        f"{real['rows']} new utterances, spoken by synthetic voices and heard by pocketsphinx (word error rate "
        f"{real['word_error_rate']:.0%}):\n"
    )
    table(
        ["", "Without noise", "With noise"],
        [
            [title, percent(figures(real["baseline"])[key]), percent(figures(real)[key])]
            for key, title in shown_metrics([real]).items()
        ],
    )
    for name, shown in (("without-noise", 1), ("with-noise", 3)):
        say(
            "\n"
            f"Only the model {name.replace('-', ' ')} gives the right command for {len(only[name])}"
            f"{', such as:' if only[name] else '.'}"
        )
        for row, without, noisy in sorted(only[name], key=lambda found: not _was_misheard(found[0]))[:shown]:
            say(
                f'  "{row["reference"]}" was heard as "{row["text"]}"\n      without noise: {_action(without)}\n'
                f"      with noise:    {_action(noisy)}"
            )
    say(f"\nThe report is in {output / 'report.html'}, and the model in {output / 'with-noise'}.")
