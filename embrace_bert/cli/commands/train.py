"""`embrace-bert train`."""

import shlex
from argparse import ArgumentParser
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from embrace_bert.checkpoint.metric_names import shown_metrics
from embrace_bert.cli.flags import NOISE, Commands, add_language, add_pssat, add_values, new_command
from embrace_bert.cli.printing import say, table
from embrace_bert.evaluation.verdict import percent
from embrace_core.rows import Json

if TYPE_CHECKING:
    from dataset_scripts.sources import Source


def add_to(commands: Commands) -> ArgumentParser:
    command = new_command(
        commands,
        "train",
        "train an intent and slot model on clean examples",
        "DATA",
        ("DIR", "the checkpoint's folder"),
        seed=True,
    )
    command.add_argument("--noise", help=NOISE)
    command.add_argument(
        "--effort",
        metavar="NAME",
        help="normal, or thorough: a larger encoder and more passes, in several times as long",
    )
    command.add_argument("--encoder", metavar="ID", help="a BERT-like model (default: a MiniLM for the language)")
    command.add_argument(
        "--variant", metavar="NAME", help="one of the paper's 21, such as bert or ebert+proj; leaves the n-grams out"
    )
    command.add_argument(
        "--steps",
        type=int,
        metavar="N",
        help="training steps (default: by the data's size, or until held-out rows stop improving)",
    )
    command.add_argument(
        "--batch-size", type=int, metavar="N", help="rows in a step (default: 16, or 32 for large data)"
    )
    command.add_argument("--learning-rate", type=float, metavar="RATE", help="default: by the encoder's width")
    command.add_argument(
        "--max-tokens", type=int, metavar="N", help="how much of a text the model reads (default: 128)"
    )
    command.add_argument(
        "--no-validate",
        dest="validate",
        action="store_false",
        help="hold out no rows: faster, but scores are not calibrated",
    )
    command.add_argument("--bilstm", action="store_true", help="put a BiLSTM on the encoder, for data with slots only")
    command.add_argument(
        "--noise-aware", metavar="LOSS", help="add a second loss on a misspelt copy: augmentation or stability"
    )
    command.add_argument("--noise-aware-weight", type=float, metavar="ALPHA", help="that loss's weight (default: 1)")
    command.add_argument(
        "--quote-examples", action="store_true", help="show some of your utterances in the model card and on the page"
    )
    command.add_argument(
        "--device", metavar="NAME", help="cpu, cuda or mps (default: the first of cuda, mps and cpu that is there)"
    )
    command.add_argument(
        "--out-of-scope-label", metavar="LABEL", help="the label of your examples on which nothing should be done"
    )
    command.add_argument(
        "--custom-sentences", metavar="DIR", help="with home-assistant as DATA: its custom_sentences folder"
    )
    add_pssat(command)
    add_values(command)
    add_language(command)
    return command


def run(data: "Source", output: Path, **settings: Json) -> None:
    from embrace_bert.workflows.train import train

    show(train(data, output, **settings), output)


def show(record: Mapping[str, Json], output: Path) -> None:
    from embrace_bert.understanding.knowledge import Knowledge

    if results := record["validation"]:
        titles, names = shown_metrics(results.values()), {"as_given": "as given", "noisy": "with the training noise"}
        table(
            [f"{record['validation_rows']} validation rows", *titles.values()],
            [[names[name], *(percent(scores.get(key)) for key in titles)] for name, scores in results.items()],
        )
        if record["learnt_from_all"]:
            say("These wordings were new to it, and a few of them can swing the scores. It has since learnt them too.")
    elif record["settings"]["validate"]:
        threshold = Knowledge.load(output).threshold
        say(f"Too few rows or templates to hold any out, so there are no scores, and the threshold is {threshold}.")
    say(f'Saved {output}. Try: embrace-bert predict {shlex.quote(str(output))} "your text"')
