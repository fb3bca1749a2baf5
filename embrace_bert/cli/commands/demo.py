"""`embrace-bert demo`."""

from argparse import ArgumentParser
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from embrace_bert.checkpoint.metric_names import shown_metrics
from embrace_bert.cli.flags import Commands, new_command
from embrace_bert.cli.printing import meaning, say, table
from embrace_bert.evaluation.results import Report, figures
from embrace_bert.evaluation.verdict import percent
from perturbation_aug.rows import Json, Row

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


def _values_heard(row: Row) -> bool:
    """A slot in the right place can still hold misheard words, which makes a confusing example."""
    values = [row["text"][slot["start"] : slot["end"]] for slot in row["slots"]]
    return bool(values) and all(value in row["reference"].lower() for value in values)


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
    for name, shown in (("with-noise", 3), ("without-noise", 1)):
        say(
            "\n"
            f"Only the model {name.replace('-', ' ')} finds the intent and every slot in {len(only[name])}"
            f"{', such as:' if only[name] else '.'}"
        )
        for row, without, noisy in sorted(only[name], key=lambda found: not _values_heard(found[0]))[:shown]:
            say(
                f'  "{row["reference"]}" was heard as "{row["text"]}"\n      without noise: {meaning(without)}\n'
                f"      with noise:    {meaning(noisy)}"
            )
    say(f"\nThe report is in {output / 'report.html'}, and the model in {output / 'with-noise'}.")
