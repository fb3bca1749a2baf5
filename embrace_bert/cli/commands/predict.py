"""`embrace-bert predict`."""

import json
import logging
import os
import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from io import BufferedIOBase
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, cast

from dataset_scripts.clips import AUDIO, SUFFIXES, read_clip
from dataset_scripts.contexts import read_context
from dataset_scripts.rows import Hears, ReadOptions, checked
from embrace_bert.cli.flags import DATA, MODEL, RECOGNISER, Commands, add_reading, add_values, new_command
from embrace_bert.cli.printing import meaning
from embrace_bert.quiet import printable
from embrace_bert.understanding.prediction import Prediction
from embrace_core.errors import UserError
from embrace_core.rows import Json, Row, as_following, context_of

if TYPE_CHECKING:
    from dataset_scripts.sources import Source

logger = logging.getLogger(__name__)


def add_to(commands: Commands) -> ArgumentParser:
    command = new_command(commands, "predict", "turn texts, sound, a file, or standard input into commands")
    command.add_argument("model", metavar="MODEL", help=MODEL)
    command.add_argument(
        "texts", metavar="TEXT", nargs="*", help="with none and no --input, each line of standard input"
    )
    command.add_argument("--input", dest="data", metavar="FILE", help=f"{DATA}; - for standard input")
    command.add_argument(
        "--audio", nargs="+", action="extend", metavar="FILE", help="sound files of up to 30 seconds, in place of texts"
    )
    command.add_argument("--recogniser", metavar="NAME", help=RECOGNISER)
    command.add_argument("--json", dest="as_json", action="store_true", help="print one JSON row for each input row")
    command.add_argument("--explain", action="store_true", help="also show each step from the text to the decision")
    command.add_argument(
        "--min-score",
        type=float,
        metavar="P",
        help="below this, decline and give no label (default: decline below the stored threshold)",
    )
    command.add_argument(
        "--context", metavar="JSON", help='for rows that have none, as in {"near": {"area": "kitchen"}}'
    )
    command.add_argument(
        "--conversation", action="store_true", help="each text follows the one before; --context is for the first"
    )
    add_reading(command)
    add_values(command, now=True)
    return command


def run(
    model: str,
    texts: Sequence[str] = (),
    data: "Source | None" = None,
    as_json: bool = False,
    explain: bool = False,
    values: str | None = None,
    context: str | None = None,
    conversation: bool = False,
    audio: Sequence[str] = (),
    recogniser: str | None = None,
    **settings: Json,
) -> None:
    from embrace_bert.inference.loading import load

    given = None if context is None else read_context(context)
    groups: Iterable[Iterable[Row]]
    for text in texts:
        if text.lower().endswith(SUFFIXES) and os.path.isfile(text):
            logger.warning("%s is read as a text. To have that file heard, give it with --audio.", text)
    if audio and (texts or data):
        raise UserError(f"there are both --audio and {'texts' if texts else '--input'}.\n  Give one or the other.")
    if audio:
        groups = (
            [cast(Row, {"text": "", AUDIO: read_clip(sys.stdin.buffer if path == "-" else path)})] for path in audio
        )
    elif data is None:
        groups = [checked(((f"text {number}", text) for number, text in enumerate(texts, 1)), ReadOptions())]
    elif texts:
        raise UserError("there are both texts and --input.\n  Give one or the other.")
    else:
        groups = _groups_in(data, always_hears=bool(recogniser))
    predictor = load(model, values=values, recogniser=recogniser).adjusted(**settings)
    if explain:
        predictor = predictor.with_explanation()
    before = given if conversation else None
    for group in groups:
        heard = (as_following(row) if conversation else _with_default(row, given) for row in group)
        for prediction in predictor.stream(heard, before):
            before = context_of(prediction)
            print(json.dumps(prediction, default=str) if as_json else as_line(prediction))
            if explain and not as_json:
                print(*(f"  {_one_line(line)}" for line in prediction["explanation"]), "", sep="\n")
        sys.stdout.flush()


def _groups_in(data: "Source", always_hears: bool) -> Iterable[Iterable[Row]]:
    """Rows that are answered together: those of a file, or those that a pipe has brought so far."""
    from embrace_bert.cli.pipes import arriving_rows

    hears: Hears = "always" if always_hears else "for want of a text"
    if data.name == "-":
        return arriving_rows(cast(BufferedIOBase, sys.stdin.buffer), "standard input", data.options, hears)
    if Path(data.name).is_fifo() or Path(data.name).is_char_device():
        return arriving_rows(Path(data.name).open("rb"), data.name, data.options, hears)
    rows = iter(data.with_audio(always=always_hears))
    return [chain([next(rows)], rows)]  # so that a bad file is reported before the model loads


def _with_default(row: Row, context: Json) -> Row:
    return row if context is None or row.get("context") else row | {"context": context}


def as_line(row: Prediction) -> str:
    return _one_line(f"{row['text']} -> {meaning(row)}{' [truncated]' if row['truncated'] else ''}")


def _one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")
