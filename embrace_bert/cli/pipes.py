"""Read rows from a pipe as they arrive."""

from collections.abc import Iterator
from io import BufferedIOBase

from dataset_scripts.formats.json_rows import parse
from dataset_scripts.formats.lines import MAX_LINE
from dataset_scripts.rows import Hears, Located, ReadOptions, checked
from embrace_core.errors import UserError
from embrace_core.rows import Row


def arriving_rows(stream: BufferedIOBase, name: str, options: ReadOptions, hears: Hears) -> Iterator[list[Row]]:
    """Yield the whole lines that each read brings: one from a slow writer, and many from a fast one.

    A line is a text, or a JSON row if it starts with `{"`.
    """
    rest, count = b"", 0
    while True:
        block = stream.read1(32_768)
        *lines, rest = (rest + block).split(b"\n")
        if len(rest) > MAX_LINE:
            raise UserError(
                f"{name}, line {count + len(lines) + 1}: the line is longer than {MAX_LINE:,} bytes.\n"
                "  Put one text on each line."
            )
        lines += [rest] if rest and not block else []
        rows: list[Row] = []
        try:
            records = (_record(line, name, number, options) for number, line in enumerate(lines, count + 1))
            rows.extend(checked(records, options, hears))
        except UserError:
            yield rows  # the lines before a bad one still get their answers
            raise
        yield rows
        count += len(lines)
        if not block:
            return


def _record(line: bytes, name: str, number: int, options: ReadOptions) -> Located:
    try:
        text = line.decode(options.encoding or "utf-8-sig").removesuffix("\r")
    except (UnicodeError, LookupError):
        raise UserError(
            f"{name}, line {number}: this is not {options.encoding or 'UTF-8'} text.\n  Give the right --encoding."
        ) from None
    return f"{name}, line {number}", parse(text, name, number) if text.startswith('{"') else text
