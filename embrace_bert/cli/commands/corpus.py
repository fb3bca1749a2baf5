"""`embrace-bert corpus`."""

from argparse import ArgumentParser
from pathlib import Path

from embrace_bert.cli.flags import Commands, new_command
from embrace_bert.cli.printing import say, table
from embrace_core.errors import unknown


def add_to(commands: Commands) -> ArgumentParser:
    command = new_command(
        commands,
        "corpus",
        "build a public corpus as a dataset for load_dataset and the Hub",
        None,
        ("DIR", "the dataset's folder"),
    )
    command.add_argument(
        "name", metavar="NAME", help="chatbot, snips, snips-slots, raddle, snips-perturbed, twitter or wnut17"
    )
    return command


def run(name: str, output: Path) -> None:
    from dataset_scripts.corpora import CORPORA
    from dataset_scripts.corpora.build import build

    if name not in CORPORA:
        raise unknown("corpus", name, CORPORA)
    counts = build(CORPORA[name], output)
    table(
        ["Config", "Split", "Rows"],
        [(config, split, f"{rows:,}") for config, splits in counts.items() for split, rows in splits.items()],
        left=2,
    )
    say(f'Wrote {output}. Open it with load_dataset("{output}", "{next(iter(counts))}").')
