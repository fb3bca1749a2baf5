"""Bytes to lines, for every text format; and plain lines of text as a format."""

import codecs
import gzip
import io
import logging
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from dataset_scripts.rows import Located, ReadOptions
from perturbation_aug.errors import UserError

MAX_LINE = 1_000_000
MAX_DOCUMENT = 500_000_000

logger = logging.getLogger(__name__)
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def _open_bytes(path: Path) -> io.BufferedIOBase:
    with path.open("rb") as file:
        zipped = file.read(2) == b"\x1f\x8b"
    return gzip.open(path) if zipped else path.open("rb")


def _detect_encoding(path: Path) -> str:
    with _open_bytes(path) as file:
        head = file.read(4096)
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    if head.count(0) > len(head) / 4:
        return "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    # A legacy file has bytes that UTF-8 rejects and none that it takes for an accent; a damaged one has both.
    with io.TextIOWrapper(_open_bytes(path), "utf-8", "surrogateescape") as file:  # type: ignore[type-var]
        rejected = False
        for number, block in enumerate(iter(partial(file.read, MAX_LINE), "")):
            if not block.isascii():
                if not block.encode("utf-8", "ignore").isascii():
                    return "utf-8"
                rejected = True
            if number * MAX_LINE > MAX_DOCUMENT or ("\n" not in block and len(block) == MAX_LINE):
                break
    if rejected:
        logger.warning("%s is not UTF-8, so it is read as Windows-1252. If that is wrong, give --encoding.", path)
    return "cp1252" if rejected else "utf-8"


@contextmanager
def open_text(path: Path, encoding: str | None) -> Iterator[IO[str]]:
    try:
        try:
            encoding = (
                codecs.lookup(encoding).name.replace("utf-8", "utf-8-sig").replace("-sig-sig", "-sig")
                if encoding
                else None
            )
        except LookupError:
            raise UserError(f'there is no encoding "{encoding}". Use a name such as utf-8 or cp1251.') from None
        encoding = encoding or _detect_encoding(path)
        with io.TextIOWrapper(_open_bytes(path), encoding, "surrogateescape", newline="") as file:  # type: ignore[type-var]
            yield file
    except (EOFError, gzip.BadGzipFile, zlib.error, UnicodeError) as error:
        raise UserError(f"{path} is damaged or cut off ({error}).\n  Save or download it again.") from None


def _check_decoded(text: str, path: Path, first_line: int) -> None:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        line = first_line + text.count("\n", 0, error.start)
        raise UserError(
            f"{path}, line {line}: some bytes are not text in this file's encoding.\n"
            "  Save it as UTF-8, or give --encoding."
        ) from None


def numbered_lines(path: Path, encoding: str | None) -> Iterator[tuple[int, str]]:
    """Yield lines with their endings. Only CR and LF end a line, and not the other separators of Unicode."""
    with open_text(path, encoding) as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_LINE + 1), ""), 1):
            if len(line) > MAX_LINE:
                raise UserError(
                    f"{path}, line {number}: the line is longer than {MAX_LINE:,} characters.\n"
                    "  Put one row on each line."
                )
            if not line.isascii():
                _check_decoded(line, path, number)
            if "\0" in line:
                raise UserError(
                    f"{path}, line {number}: this is binary data, not text.\n  Save the file as UTF-8 text."
                )
            yield number, line


def read_document(path: Path, encoding: str | None, limit: int = MAX_DOCUMENT) -> str:
    with open_text(path, encoding) as file:
        text = file.read(limit + 1)
    if len(text) > limit:
        raise UserError(
            f"{path} is longer than {limit:,} characters.\n  Split it, or use JSONL, which has no such limit."
        )
    _check_decoded(text, path, 1)
    return text


def create_text(path: Path) -> IO[str]:
    if path.suffix.lower() == ".gz":
        return gzip.open(path, "wt", encoding="utf-8", newline="")
    return path.open("w", encoding="utf-8", newline="")


def read(path: Path, options: ReadOptions) -> Iterator[Located]:
    for number, line in numbered_lines(path, options.encoding):
        yield f"{path}, line {number}", line.rstrip("\r\n")
