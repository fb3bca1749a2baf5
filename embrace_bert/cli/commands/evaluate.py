"""`embrace-bert evaluate`."""

import json
import logging
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from embrace_bert.checkpoint.metric_names import shown_metrics
from embrace_bert.cli.flags import DATA, MODEL, RECOGNISER, Commands, add_reading, add_values, new_command
from embrace_bert.cli.printing import say, table
from embrace_bert.evaluation.gates import failed_gates, parse_gate
from embrace_bert.evaluation.results import Comparison, Report, figures
from embrace_bert.evaluation.verdict import PHRASES, bases, percent, points
from embrace_bert.quiet import printable
from embrace_core.rows import Json

if TYPE_CHECKING:
    from dataset_scripts.sources import Source


def add_to(commands: Commands) -> ArgumentParser:
    command = new_command(
        commands, "evaluate", "score a model as given and under noise, and explain where it fails", seed=True
    )
    command.add_argument("model", metavar="MODEL", help=f"{MODEL}; also any stock classifier, or module:function")
    command.add_argument("data", metavar="DATA", help=DATA)
    command.add_argument(
        "--baseline", metavar="MODEL", help="a model to compare with, or linear for an SVM fitted on --train"
    )
    command.add_argument("--train", metavar="DATA", help="the rows for --baseline linear")
    command.add_argument(
        "--noise", action="append", help="a preset or CHANNEL.json in place of the usual ones, or none; may be repeated"
    )
    command.add_argument(
        "--transcripts", action="append", metavar="DATA", help="a further file of real transcripts; may be repeated"
    )
    command.add_argument("--recogniser", metavar="NAME", help=RECOGNISER)
    command.add_argument("--html", type=Path, metavar="FILE", help="write the report as a page")
    command.add_argument("--json", dest="as_json", action="store_true", help="print the report as JSON")
    command.add_argument(
        "--fail-under",
        action="append",
        metavar="GATE",
        help="exit 1 below it: 0.9, right_actions=0.9, recall:INTENT=0.9 or voice-30.slot_f1=0.9; may be repeated",
    )
    command.add_argument(
        "--fail-over",
        action="append",
        metavar="GATE",
        help="exit 1 above it: wrong_actions=0.02 or declines=0.1; may be repeated",
    )
    command.add_argument(
        "--min-score", type=float, metavar="P", help="the threshold for acting (default: the stored one)"
    )
    command.add_argument(
        "--mistakes", type=Path, metavar="OUT", help="write every failing row, with the model's answer"
    )
    add_reading(command)
    add_values(command, now=True)
    return command


def run(
    model: str,
    data: "Source",
    as_json: bool = False,
    fail_under: Sequence[str] = (),
    fail_over: Sequence[str] = (),
    **settings: Json,
) -> int:
    from embrace_bert.workflows.evaluate import evaluate_files

    gates = [*map(parse_gate, fail_under), *(parse_gate(gate, is_ceiling=True) for gate in fail_over)]
    report = evaluate_files(model, data, **settings)
    if as_json:
        print(json.dumps(report, indent=1))
    else:
        show(report)
    if "html" in settings:
        logging.getLogger(__name__).info("The report is in %s.", settings["html"])
    failures = failed_gates(report, gates)
    for failure in failures:
        print(f"failed: {printable(failure)}", file=sys.stderr)
    return int(bool(failures))


def _against_baseline(comparison: Comparison, metric: str) -> list[str]:
    if metric not in comparison:
        return ["", ""]
    low, high = map(points, comparison["difference_intervals"][metric])
    return [
        f"{points(comparison['difference'][metric])} ({low}, {high})",
        percent(comparison["recovery_rate"][metric], 0),
    ]


def show(found: Report) -> None:
    conditions, metric = found["conditions"], found["metric"]
    titles = shown_metrics(conditions.values())
    header = [
        "Condition",
        "Noise",
        "Right",
        "Declined",
        "Wrong",
        "WER",
        *titles.values(),
        f"{titles.get(metric, '')}, 95%",
    ]
    rows = [
        [
            name,
            result["noise"] + ("*" if result["seen_in_training"] else ""),
            *map(percent, (result["right_actions"], result["declines"], result["wrong_actions"])),
            percent(result["word_error_rate"]),
            *(percent(figures(result).get(key)) for key in titles),
            "–".join(percent(end, 0) for end in result["intervals"].get(metric, ())),
            *(_against_baseline(result["baseline"], metric) if found["baseline"] else ()),
        ]
        for name, result in conditions.items()
    ]
    table([*header, "Against baseline", "Won back"] if found["baseline"] else header, rows, left=2)
    say(f"\n{bases(found)} From the 95% interval on, the columns are of {PHRASES[metric]}.")
    if any(result["seen_in_training"] for result in conditions.values()):
        say("* The model was trained on this noise, which flatters it.")
    if found["thresholds"]:
        say()
        table(
            [f"Threshold, on {found['focus']}", "Right actions", "Wrong actions", "Declines"],
            [
                [
                    f"{each['threshold']:.2f}"
                    + (" (stored)" if each["threshold"] == found["stored_threshold"] else ""),
                    *map(percent, (each["right_actions"], each["wrong_actions"], each["declines"])),
                ]
                for each in found["thresholds"]
            ],
        )
    if found["calibration"]:
        say()
        table(
            [f"Command's score, on {found['focus']}", "Rows", "Mean score", "Wholly right"],
            [
                [
                    f"{each['low']:g} to {each['high']:g}",
                    str(each["rows"]),
                    percent(each["score"]),
                    percent(each["right"]),
                ]
                for each in found["calibration"]
            ],
        )
    if declines := conditions[found["focus"]]["declines_by_check"]:
        say()
        table(
            [f"Declined by, on {found['focus']}", "No request", "Best guess wrong", "Best guess right"],
            [
                [each["check"], *map(str, (each["not_requests"], each["wrong_guesses"], each["right_guesses"]))]
                for each in declines
            ],
        )
    say(f"\n{found['verdict']}")
