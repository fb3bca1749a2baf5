"""`embrace-bert transcribe`."""

import logging
import os
from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING

from embrace_bert.cli.flags import FILE, Commands, add_language, new_command
from embrace_bert.cli.printing import say, wrote
from embrace_core.rows import Json

if TYPE_CHECKING:
    from dataset_scripts.sources import Source


def add_to(commands: Commands) -> ArgumentParser:
    command = new_command(
        commands, "transcribe", "speak each row and recognise it, with real engines", "DATA", ("OUT", FILE), seed=True
    )
    command.add_argument(
        "--speaker", help="espeak (the default), piper, or module:function from text to 16 kHz samples"
    )
    command.add_argument(
        "--recogniser", help="sphinx (the default for English), whisper, a Whisper model's Hub id, or module:function"
    )
    command.add_argument(
        "--voice", dest="voices", action="append", metavar="NAME", help="a voice of the speaker; may be repeated"
    )
    command.add_argument("--num-proc", type=int, metavar="N", help="processes (default: one for each core, up to 8)")
    command.add_argument(
        "--nbest", type=int, metavar="N", help="keep up to so many of Whisper's transcripts for each row"
    )
    add_language(command)
    return command


def run(data: "Source", output: Path, **settings: Json) -> None:
    from embrace_bert.workflows.transcribe import transcribe

    own = any(":" in settings.get(engine, "") for engine in ("speaker", "recogniser"))
    settings.setdefault("num_proc", 1 if own else min(os.cpu_count() or 1, 8))
    result = transcribe(data, output, **settings)
    wrote(int(result["rows"]), output)
    say(f"The word error rate is {result['word_error_rate']:.1%}.")
    if result["lost_slots"]:
        logging.getLogger(__name__).warning(
            "%d slots were not heard at all, and are left out of their rows.", result["lost_slots"]
        )
