"""Write `docs/reference.md` from the parser and the docstrings: `python -m scripts.reference`."""

import argparse
import inspect
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import embrace_bert
import perturbation_aug
from embrace_bert.cli.parser import build_parser
from embrace_bert.inference.predictor import Predictor

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
OPENING = """# Reference

`scripts/reference.py` makes this page from the code.

A mistake in the input raises `embrace_bert.UserError`, a `ValueError`. The commands print it and exit with 2, and a
failed gate exits with 1. Set `EMBRACE_BERT_DEBUG=1` to see tracebacks and the libraries' own messages.
"""
PYTHON = """## Python

Data is a path, a name, a `datasets.Dataset`, a list of rows, or a `Source`. Settings are named as their flags are, but
`--no-validate` and `--no-filter` are `validate=False` and `filter=False`, and `--voice` is the list `voices`.
[Models](models.md) describes the model classes and their configs.
"""
FUNCTIONS = ("train", "load", "evaluate", "export", "augment", "transcribe", "metric_path", "Source", "TrainingJob")


def _table(actions: list[argparse.Action]) -> str:
    lines = ["| Argument | Meaning |", "| --- | --- |"]
    for action in actions:
        value = "" if action.nargs == 0 else str(action.metavar or action.dest.upper())
        name = f"{', '.join(action.option_strings)} {value}".strip()
        meaning = re.sub(r"\[[^]]*\]\([^)]*\)", r"`\g<0>`", action.help % vars(action))  # markup, not a link
        lines.append(f"| `{name}` | {meaning} |")
    return "\n".join(lines) + "\n"


def _reading(parser: argparse.ArgumentParser) -> list[argparse.Action]:
    groups = [group for group in parser._action_groups if group.title == "reading the data"]
    return [action for group in groups for action in group._group_actions]


def _commands() -> Iterator[str]:
    parsers = build_parser()._subparsers._group_actions[0].choices
    for name, parser in parsers.items():
        yield f"### embrace-bert {name}\n"
        also = " It takes the [flags for reading data](#flags-for-reading-data) too." if _reading(parser) else ""
        yield f"{parser.description[0].upper()}{parser.description[1:]}.{also}\n"
        yield _table([action for action in parser._actions if action.dest != "help" and action not in _reading(parser)])
    yield "### Flags for reading data\n"
    yield _table(_reading(parsers["train"]))


def _described(name: str, function: Callable[..., object]) -> Iterator[str]:
    signature = inspect.signature(function)
    parameters = [each.replace(annotation=each.empty) for each in signature.parameters.values() if each.name != "self"]
    yield f"### {name}\n"
    yield f"`{name.rpartition('.')[2]}{signature.replace(parameters=parameters, return_annotation=signature.empty)}`\n"
    yield re.sub(r"(?<!\n)\n(?![\n-])", " ", inspect.getdoc(function) or "") + "\n"


def page() -> str:
    parts = [OPENING, "## Commands\n", *_commands(), PYTHON]
    for name in FUNCTIONS:
        parts += _described(f"embrace_bert.{name}", getattr(embrace_bert, name))
        if name == "load":
            parts += _described("load(...).predict", Predictor.predict)
    for name in perturbation_aug.__all__:
        parts += _described(f"perturbation_aug.{name}", getattr(perturbation_aug, name))
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
