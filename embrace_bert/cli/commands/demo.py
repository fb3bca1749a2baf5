"""`embrace-bert demo`."""

import shlex
import shutil
import sys
from argparse import ArgumentParser
from collections.abc import Mapping, Sequence
from pathlib import Path

from embrace_bert.cli.flags import Commands, new_command
from embrace_bert.cli.printing import say, table
from embrace_bert.demo.tour import CONTACTS
from embrace_bert.evaluation.results import Result
from embrace_bert.evaluation.verdict import percent
from embrace_bert.understanding.prediction import Prediction, described, question_of, why_of
from embrace_core.rows import Json


def add_to(commands: Commands) -> ArgumentParser:
    command = new_command(commands, "demo", "train a small assistant, talk to it, and score it on transcripts")
    command.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("embrace-bert-demo"),
        metavar="DIR",
        help="for the models and the report (default: %(default)s)",
    )
    command.add_argument("--encoder", metavar="ID", help="as for train")
    command.add_argument("--steps", type=int, metavar="N", help="training steps for each model (default: 300)")
    return command


def run(output: Path, **settings: Json) -> None:
    from embrace_bert.workflows.demo import NOISY, REPORT, run_demo

    demo = run_demo(output, **settings)
    _show_tour(demo.tour)
    _show_scores(demo.scores)
    say(f"\nThe report is in {output / REPORT}. To try your own sentences in a browser:")
    program = ["embrace-bert"] if shutil.which("embrace-bert") else [sys.executable, "-m", "embrace_bert"]
    say("  " + shlex.join([*program, "serve", str(output / NOISY)]))


def reply(answer: Prediction) -> str:
    if question := question_of(answer):
        return f"asks: {question['text']}"
    if why := why_of(answer):
        return f"does nothing ({answer['declined']}): {why['message']}"
    return "; ".join(map(described, answer["commands"]))


def _show_tour(tour: Mapping[str, Sequence[Prediction]]) -> None:
    say(f"\nAfter training, the model was given new contacts: {', '.join(CONTACTS)}.")
    for title, answers in tour.items():
        say(f"\n{title}")
        for answer in answers:
            say(f"  > {answer['text']}\n    {reply(answer)}")


def _show_scores(noisy: Result) -> None:
    say(
        f"\n{noisy['rows']} requests in new wordings, spoken by synthetic voices in noise. "
        f"Whisper got {noisy['word_error_rate']:.0%} of their words wrong.\n"
    )
    plain = noisy["baseline"]["actions"]
    rows = [
        [title, *map(percent, (side["right_actions"], side["wrong_actions"], side["declines"]))]
        for title, side in (("Trained without noise", plain), ("Trained with noise", noisy))
    ]
    table(["Commands, in percent", "Right", "Wrong", "Declined"], rows)
