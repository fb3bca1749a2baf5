"""`embrace-bert pretrain`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING

from embrace_bert.cli.flags import Commands, new_command
from embrace_bert.cli.printing import say
from embrace_core.rows import Json

if TYPE_CHECKING:
    from dataset_scripts.sources import Source


def add_to(commands: Commands) -> ArgumentParser:
    command = new_command(
        commands,
        "pretrain",
        "fine-tune BART on noisy human text, for PSSAT",
        "CORPUS",
        ("DIR", "the checkpoint's folder"),
        seed=True,
    )
    command.add_argument("--base", metavar="ID", help="the BART to start from (default: facebook/bart-base)")
    command.add_argument("--steps", type=int, metavar="N", help="steps for each masking strategy (default: one pass)")
    command.add_argument("--learning-rate", type=float, metavar="RATE", help="default: 1e-5")
    return command


def run(data: "Source", output: Path, **settings: Json) -> None:
    from embrace_bert.workflows.pretrain import pretrain

    pretrain(data, output, **settings)
    say(f"Saved {output}. Use it with --noise pssat --checkpoint {output}.")
