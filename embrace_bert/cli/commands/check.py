"""`embrace-bert check`."""

import json
from argparse import ArgumentParser
from typing import TYPE_CHECKING

from embrace_bert.cli.flags import Commands, add_language, add_values, new_command
from embrace_bert.cli.printing import say, table
from embrace_core.rows import Json

if TYPE_CHECKING:
    from dataset_scripts.inspection import Inspection
    from dataset_scripts.sources import Source


def add_to(commands: Commands) -> ArgumentParser:
    command = new_command(commands, "check", "point out what may go wrong with the data, before training", "DATA")
    command.add_argument("--test", metavar="DATA", help="test rows to compare with (default: the data's other splits)")
    command.add_argument("--json", dest="as_json", action="store_true", help="print the findings as JSON")
    add_values(command)
    add_language(command, "language_code")
    return command


def run(data: "Source", as_json: bool = False, **settings: Json) -> None:
    from embrace_bert.workflows.check import check

    found = check(data, **settings)
    if as_json:
        print(json.dumps(found, indent=1))
    else:
        show(found)


def show(found: "Inspection") -> None:
    say(f"{found['rows']:,} rows, {len(found['labels'])} intents, {len(found['slots'])} slots.")
    for title, counts in (("Intent", found["labels"]), ("Slot", found["slots"])):
        if counts:
            say()
            table([title, "Count"], [(name, f"{count:,}") for name, count in counts.items()])
    for finding in found["findings"]:
        say(f"\n{finding['message']}: {finding['count']:,}")
        for example in finding["examples"]:
            say(f"  {example}")
        if more := finding["count"] - len(finding["examples"]):
            say(f"  and {more:,} more")
    if not found["findings"]:
        say("\nNothing looks wrong.")
