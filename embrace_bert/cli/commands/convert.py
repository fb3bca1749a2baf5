"""`embrace-bert convert`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING

from embrace_bert.cli.flags import FILE, Commands, add_values, new_command
from embrace_bert.cli.printing import wrote
from embrace_core.rows import Json

if TYPE_CHECKING:
    from dataset_scripts.sources import Source


def add_to(commands: Commands) -> ArgumentParser:
    command = new_command(
        commands,
        "convert",
        "write the data in another format, or refuse if something would be lost",
        "DATA",
        ("OUT", FILE),
    )
    command.add_argument("--tags", action="store_true", help="write slots as tokens and BIO tags")
    command.add_argument("--drop", action="append", metavar="COLUMN", help="leave this column out; may be repeated")
    add_values(command)
    command.add_argument(
        "--values-output", type=Path, metavar="FILE", help="write the data's lists and types as a values file"
    )
    return command


def run(data: "Source", output: Path, **settings: Json) -> None:
    from embrace_bert.workflows.convert import convert

    wrote(convert(data, output, **settings), output)
