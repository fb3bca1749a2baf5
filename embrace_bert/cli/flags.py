"""The flags that several commands share."""

from argparse import SUPPRESS, ArgumentParser, _SubParsersAction
from pathlib import Path
from typing import TypeAlias

Commands: TypeAlias = "_SubParsersAction[ArgumentParser]"

READING = ("config", "split", "text_column", "label_column", "encoding", "markup")
DATA = "a file, a folder, a Hub dataset id, or a corpus such as chatbot or snips:sphinx:test"
MODEL = "a checkpoint's or an export's folder, or a Hub id"
NOISE = "a preset such as voice (the default), typing or none; pssat or pssat+voice; or a CHANNEL.json from fit-noise"
RECOGNISER = "the Whisper checkpoint that hears sound, as a Hub id or a folder (default: one for the model's language)"
FILE = "the file to write; its extension picks the format"


def add_reading(command: ArgumentParser) -> None:
    group = command.add_argument_group("reading the data")
    group.add_argument("--config", help="the config of a corpus or Hub dataset")
    group.add_argument("--split", help="the split to read, where there are several")
    group.add_argument("--text-column", metavar="NAME", help="the column with the utterances")
    group.add_argument("--label-column", metavar="NAME", help="the column with the intents")
    group.add_argument("--encoding", help="for a file that is not Unicode or Windows-1252")
    group.add_argument(
        "--markup", action="store_true", help="read slots marked in the text, as in [bedside lamp](device)"
    )


def add_pssat(command: ArgumentParser) -> None:
    group = command.add_argument_group("with --noise pssat")
    group.add_argument("--checkpoint", metavar="DIR", help="what pretrain wrote (default: facebook/bart-base)")
    group.add_argument(
        "--no-filter", dest="filter", action="store_false", help="keep the rows that a tagger disagrees with"
    )


def new_command(
    commands: Commands,
    name: str,
    about: str,
    data: str | None = None,
    output: tuple[str, str] | None = None,
    seed: bool = False,
) -> ArgumentParser:
    """`data` and `output` say how the input and the output are shown in the help.

    A flag that is not given is left out of the result, so that the library's default holds.
    """
    command = commands.add_parser(name, help=about, description=about, argument_default=SUPPRESS, allow_abbrev=False)
    if data:
        command.add_argument("data", metavar=data, help=DATA)
        add_reading(command)
    if output:
        command.add_argument("-o", "--output", type=Path, required=True, metavar=output[0], help=output[1])
    if seed:
        command.add_argument("--seed", type=int, metavar="N", help="the same seed gives the same result (default: 0)")
    return command


def add_values(command: ArgumentParser, now: bool = False) -> None:
    command.add_argument(
        "--values", metavar="FILE", help="YAML or JSON with a type or names for each slot, or a table of names"
    )
    if now:
        command.add_argument(
            "--now", metavar="DATE", help="when it is said, as 2025-03-31 or 2025-03-31T08:30 (default: this moment)"
        )


def add_language(command: ArgumentParser, dest: str = "language") -> None:
    command.add_argument("--language", dest=dest, metavar="CODE", help="such as en or de (default: detected)")
