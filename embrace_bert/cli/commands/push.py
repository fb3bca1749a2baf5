"""`embrace-bert push`."""

from argparse import ArgumentParser
from pathlib import Path

from embrace_bert.cli.flags import Commands, new_command
from embrace_bert.cli.printing import say


def add_to(commands: Commands) -> ArgumentParser:
    command = new_command(commands, "push", "publish a model or a built corpus on the Hub")
    command.add_argument("folder", type=Path, metavar="DIR", help="what train, pretrain, export or corpus wrote")
    command.add_argument("repo_id", metavar="REPO_ID", help="such as your-name/your-model")
    command.add_argument("--private", action="store_true", help="make a new repository private")

    return command


def run(folder: Path, repo_id: str, private: bool = False) -> None:
    from embrace_bert.checkpoint.pushing import push

    say(f"Pushed to {push(folder, repo_id, private)}")
