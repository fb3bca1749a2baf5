"""`embrace-bert fit-noise`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING

from embrace_bert.cli.flags import Commands, new_command
from embrace_bert.cli.printing import say

if TYPE_CHECKING:
    from dataset_scripts.sources import Source


def add_to(commands: Commands) -> ArgumentParser:
    command = new_command(
        commands,
        "fit-noise",
        "learn your recogniser's errors from rows with a text and a reference",
        "LOGS",
        ("CHANNEL.json", "the file to write"),
    )
    return command


def run(data: "Source", output: Path) -> None:
    from embrace_bert.workflows.fit_noise import fit_noise

    channel = fit_noise(data, output)
    say(
        f"Learnt from {channel.rows:,} pairs with a word error rate of {channel.word_error_rate:.1%}. Train with "
        f"--noise {output}."
    )
