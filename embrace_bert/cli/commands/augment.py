"""`embrace-bert augment`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING

from embrace_bert.cli.flags import FILE, NOISE, Commands, add_language, add_pssat, new_command
from embrace_bert.cli.printing import wrote
from embrace_core.rows import Json

if TYPE_CHECKING:
    from dataset_scripts.sources import Source


def add_to(commands: Commands) -> ArgumentParser:
    command = new_command(commands, "augment", "write noisy copies of each row", "DATA", ("OUT", FILE), seed=True)
    command.add_argument("--noise", help=NOISE)
    command.add_argument("--copies", type=int, metavar="N", help="noisy rows for each row (default: 1)")
    command.add_argument("--num-proc", type=int, metavar="N", help="processes; the output is the same (default: 1)")
    add_pssat(command)
    command.add_argument("--encoder", metavar="ID", help="the encoder of the tagger that filters PSSAT's rows")
    add_language(command)
    return command


def run(data: "Source", output: Path, **settings: Json) -> None:
    from embrace_bert.workflows.augment import augment_to_file

    wrote(augment_to_file(data, output, **settings), output)
