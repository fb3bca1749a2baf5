"""The entry point: run one command, and turn each accident into one message."""

import atexit
import errno
import gc
import io
import os
import re
import signal
import sys
from collections.abc import Sequence

from embrace_bert.cli.flags import READING
from embrace_bert.cli.parser import build_parser
from embrace_bert.quiet import only_our_messages, printable, share_the_processor
from embrace_core.errors import UserError, gpu_is_full
from embrace_core.rows import Record

# Compiled libraries report a failed write in their own error types and words.
_DISK_FULL = re.compile("No space left|quota exceeded|File too large|unexpected pos|file write failed|iostream error")


def _with_source(command: str, given: Record) -> Record:
    """Turn DATA and the reading flags into a `Source`."""
    reading = {name: value for name, value in given.items() if name in READING}
    options = {name: value for name, value in given.items() if name not in READING}
    if command == "predict" and not options.get("texts") and not options.get("audio"):
        options.setdefault("data", "-")
    if "data" in options:
        from dataset_scripts.sources import Source  # the readers take as long to import as a model does to open

        split = "test" if command in ("predict", "evaluate", "export") else "train"
        options["data"] = Source.of(Source(options["data"], **reading), split)
    return options


def _run(arguments: Sequence[str] | None) -> int:
    parser = build_parser()
    parsed, rest = parser.parse_known_args(arguments)
    options = vars(parsed)
    rest = [text for text in rest if text != "--"]
    if options["command"] == "predict" and not any(text.startswith("--") for text in rest):
        options["texts"] = [*options.get("texts", ()), *rest]  # argparse gives up on texts that follow a flag
    elif rest:
        raise UserError(f"unknown arguments: {' '.join(rest)}.\n  See: embrace-bert {options['command']} --help")
    only_our_messages()
    share_the_processor()
    command, run = options.pop("command"), options.pop("run")
    status = run(**_with_source(command, options)) or 0
    sys.stdout.flush()
    return status


def _message(error: Exception) -> str | None:
    if isinstance(error, UserError):
        return str(error)
    if _DISK_FULL.search(str(error)) or getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return "the disk is full, so the output was not written.\n  Free some space, or write to another disk."
    if isinstance(error, ModuleNotFoundError):
        return (
            f"this needs {error.name}, which is not installed.\n"
            "  The light install only runs exports. For the rest, run: pip install embrace-bert"
        )
    if isinstance(error, MemoryError):
        return "there is not enough memory.\n  Use a smaller file, or JSONL, which is read row by row."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'a file operation failed'}: {error.strerror}."
    return gpu_is_full(error)


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that half-written outputs are removed too
        atexit.register(gc.freeze)  # a last collection would only keep the caller waiting
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return _run(arguments)
    except KeyboardInterrupt:
        print(
            "\nInterrupted. Nothing was overwritten; train, pretrain and transcribe resume if run again.",
            file=sys.stderr,
        )
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again as it exits
        return 141
    except Exception as error:
        message = _message(error)
        if message is None or os.environ.get("EMBRACE_BERT_DEBUG"):
            raise
        print(f"error: {printable(message)}", file=sys.stderr)
        return 2
