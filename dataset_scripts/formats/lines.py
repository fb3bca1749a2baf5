"""Bytes to lines, for every text format; and plain lines of text as a format."""

import codecs
import gzip
import io
import logging
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import IO

from charset_normalizer import from_bytes

from dataset_scripts.rows import Located, ReadOptions
from embrace_core.errors import UserError

MAX_LINE = 1_000_000
MAX_DOCUMENT = 500_000_000

logger = logging.getLogger(__name__)
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]  # with more, small files are misread
_MOST_DISORDER = 0.7  # above the library's default, which refuses short texts with many accents
_SAMPLE = 2**20


def _open_bytes(path: Path) -> io.BufferedIOBase:
    with path.open("rb") as file:
        zipped = file.read(2) == b"\x1f\x8b"
    return gzip.open(path) if zipped else path.open("rb")


def _detect_encoding(path: Path) -> str:
    """A file need not fit in memory, so it is judged by its first block that is not plain UTF-8."""
    with _open_bytes(path) as file:
        blocks = iter(lambda: file.read(_SAMPLE) + file.readline(MAX_LINE), b"")
        odd = (block for block in blocks if b"\0" in block or block.decode(errors="ignore").encode() != block)
        sample = next(odd, b"")[:_SAMPLE]
    match = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=_MOST_DISORDER).best()
    if match is None:
        raise UserError(
            f"{path} is neither Unicode nor Windows-1252 text.\n"
            "  Save it as UTF-8, or name its encoding with --encoding, such as cp1251."
        )
    if match.encoding == "cp1252":
        logger.warning("%s is not UTF-8, so it is read as Windows-1252. If that is wrong, give --encoding.", path)
    return match.encoding


@contextmanager
def open_text(path: Path, encoding: str | None) -> Iterator[IO[str]]:
    try:
        encoding = codecs.lookup(encoding or _detect_encoding(path)).name
        encoding = "utf-8-sig" if encoding == "utf-8" else encoding
        with io.TextIOWrapper(_open_bytes(path), encoding, "surrogateescape", newline="") as file:  # type: ignore[type-var]
            yield file
    except LookupError:
        raise UserError(f'there is no encoding "{encoding}". Use a name such as utf-8 or cp1251.') from None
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
    with open_text(path, encoding) as file:  # measured first, as a small .gz may unpack to more than memory holds
        if any(size > limit for size in accumulate(map(len, iter(partial(file.read, MAX_LINE), "")))):
            raise UserError(
                f"{path} is longer than {limit:,} characters.\n  Split it, or use JSONL, which has no such limit."
            )
        file.seek(0)
        text = file.read()
    _check_decoded(text, path, 1)
    return text


def create_text(path: Path) -> IO[str]:
    if path.suffix.lower() == ".gz":
        return gzip.open(path, "wt", encoding="utf-8", newline="")
    return path.open("w", encoding="utf-8", newline="")


def read(path: Path, options: ReadOptions) -> Iterator[Located]:
    for number, line in numbered_lines(path, options.encoding):
        yield f"{path}, line {number}", line.rstrip("\r\n")


def holds(path: Path, pattern: str, encoding: str | None) -> bool:
    """Whether a file starts with this sign of a format. One that cannot be read is left to its reader to report."""
    try:
        with open_text(path, encoding) as file:
            return bool(re.search(pattern, re.sub(r"\r\n?", "\n", file.read(MAX_LINE))))
    except UserError:
        return False
