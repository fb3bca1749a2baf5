"""Keep the libraries' warnings, load reports and progress bars off the terminal. For programs, not for library code."""

import logging
import os
import sys
import warnings


class _Prefix(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return ("warning: " if record.levelno >= logging.WARNING else "") + printable(record.getMessage())


class _Once(logging.Filter):
    """Data is read more than once, but a note about it is worth saying only once."""

    def __init__(self) -> None:
        super().__init__()
        self.said: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        new = record.getMessage() not in self.said
        self.said.add(record.getMessage())
        return new


def printable(text: object) -> str:
    """Show control characters as escapes, so that a user's text cannot steer the terminal."""
    return "".join(
        ascii(char)[1:-1] if char != "\n" and (char < " " or "\x7f" <= char <= "\x9f") else char for char in str(text)
    )


def only_our_messages() -> None:
    """Call it before transformers or datasets is imported: they read their settings then."""
    if os.environ.get("EMBRACE_BERT_DEBUG"):
        logging.basicConfig(level=logging.INFO)
        return
    for name in ("TRANSFORMERS_VERBOSITY", "DATASETS_VERBOSITY", "HF_HUB_VERBOSITY"):
        os.environ.setdefault(name, "critical")
    for name in ("HF_HUB_DISABLE_PROGRESS_BARS", "HF_DATASETS_DISABLE_PROGRESS_BARS"):
        os.environ.setdefault(name, "1")
    os.environ.setdefault("TORCH_LOGS", "-all")
    warnings.simplefilter("ignore")
    logging.getLogger().addHandler(logging.NullHandler())
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Prefix())
    handler.addFilter(_Once())
    for package in ("embrace_bert", "dataset_scripts", "perturbation_aug", "embrace_core"):
        logger = logging.getLogger(package)
        logger.handlers = [handler]
        logger.setLevel(logging.INFO)


def share_the_processor() -> None:
    """Call it before torch is imported. Its idle threads would spin, which is very slow beside other programs."""
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
