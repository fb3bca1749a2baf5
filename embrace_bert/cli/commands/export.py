"""`embrace-bert export`."""

from argparse import ArgumentParser
from pathlib import Path

from embrace_bert.cli.flags import Commands, add_reading, new_command
from embrace_bert.cli.printing import say
from embrace_core.rows import Json


def add_to(commands: Commands) -> ArgumentParser:
    command = new_command(
        commands, "export", "write a checkpoint as ONNX, to serve without torch", None, ("DIR", "the export's folder")
    )
    command.add_argument("model", metavar="MODEL", help="a checkpoint's folder or Hub id")
    command.add_argument("--int8", action="store_true", help="quantise: faster and smaller")
    command.add_argument(
        "--data", metavar="DATA", help="rows on which to compare it with the checkpoint (default: a bundled sample)"
    )
    add_reading(command)
    return command


def run(model: str, output: Path, **settings: Json) -> None:
    from embrace_bert.workflows.export import export

    result = export(model, output, **settings)
    rows = "of your rows" if "data" in settings else "sample rows"
    say(
        f"Wrote {output}. It gives the checkpoint's commands on {result['command_agreement']:.1%} of {result['rows']} "
        f"{rows}. Of those, {result['acted_on']} get a command from either."
    )
    if "data" not in settings:
        say("The sample may be far from what your users say. --data checks your own rows.")
