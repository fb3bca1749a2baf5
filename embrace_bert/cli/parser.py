"""The parser of all commands. Building it imports nothing heavy."""

from argparse import ArgumentParser
from typing import NoReturn

from embrace_bert import __version__
from embrace_bert.cli.commands import (
    augment,
    check,
    convert,
    corpus,
    demo,
    evaluate,
    export,
    fit_noise,
    predict,
    pretrain,
    push,
    serve,
    train,
    transcribe,
)
from embrace_core.errors import UserError

COMMANDS = (
    demo,
    train,
    predict,
    serve,
    evaluate,
    augment,
    check,
    convert,
    corpus,
    transcribe,
    fit_noise,
    pretrain,
    export,
    push,
)


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}.\n  See: {self.prog} --help")


def build_parser() -> ArgumentParser:
    parser: ArgumentParser = _Parser(
        prog="embrace-bert", description="Intent and slot models that hold up on a speech recogniser's output."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for command in COMMANDS:
        command.add_to(commands).set_defaults(run=command.run)
    return parser
