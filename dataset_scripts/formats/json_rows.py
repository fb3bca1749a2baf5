"""JSON Lines, and JSON with a list of rows."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from dataset_scripts.clips import AUDIO
from dataset_scripts.formats.lines import create_text, numbered_lines, read_document
from dataset_scripts.formats.losses import cannot_hold
from dataset_scripts.rows import ALIASES, MAX_NESTING, Located, ReadOptions, fold
from embrace_core.errors import UserError, quoted
from embrace_core.rows import Json, Record, Row

# Where one object ends and the next begins, in JSON Lines and in what `jq` prints.
_NEXT_OBJECT = re.compile(r"(?<=\})\s*\n(?=\{)")


def repeated_keys(pairs: list[tuple[str, Json]]) -> list[str]:
    return [name for name, count in Counter(name for name, _ in pairs).items() if count > 1]


def _object(pairs: list[tuple[str, Json]]) -> Record:
    record = dict(pairs)
    if len(record) < len(pairs):
        raise ValueError(f"the key {quoted(repeated_keys(pairs))} stands twice")
    return record


def parse(text: str, path: Path | str, line: int = 1) -> Json:
    """`line` is the one on which the text starts."""
    try:
        return json.loads(text.lstrip("\ufeff").rstrip(), object_pairs_hook=_object)
    except RecursionError:
        raise UserError(
            f"{path}, line {line}: the row is nested more than {MAX_NESTING} levels deep. Flatten it."
        ) from None
    except ValueError as error:
        reason, line = getattr(error, "msg", error), line + getattr(error, "lineno", 1) - 1
        fix = (
            "Put one row on each line, with no comma."
            if reason == "Extra data"
            else "Mend it, or copy the file again if it was cut off."
        )
        raise UserError(f"{path}, line {line}: this is not valid JSON ({reason}).\n  {fix}") from None


def read_lines(path: Path, options: ReadOptions) -> Iterator[Located]:
    first = True
    for number, line in numbered_lines(path, options.encoding):
        if first and (line.lstrip().startswith("[") or line.strip() == "{"):  # a JSON document under the other name
            yield from read(path, options)
            return
        if line.strip():
            first = False
            yield f"{path}, line {number}", parse(line, path, number)


def read(path: Path, options: ReadOptions) -> Iterator[Located]:
    """Read a list of rows, an object around one such list, or rows one after another."""
    text = read_document(path, options.encoding)
    if text.lstrip().startswith("["):
        yield from ((f"{path}, row {number}", row) for number, row in enumerate(parse(text, path), 1))
        return
    starts = [0, *(match.end() for match in _NEXT_OBJECT.finditer(text))]
    line = 1
    for start, end in pairwise([*starts, len(text)]):
        if part := text[start:end].rstrip():
            yield from _unwrap(parse(part, path, line), f"{path}, line {line}", options)
        line += text.count("\n", start, end)


def _unwrap(record: Json, place: str, options: ReadOptions) -> Iterator[Located]:
    names = {*ALIASES["text"], *ALIASES["tokens"], fold(options.text_column or "text")}
    if isinstance(record, dict) and not names.intersection(map(fold, record)):
        lists = [value for value in record.values() if isinstance(value, list) and value]
        rows = lists[0] if len(lists) == 1 else None
        if rows and isinstance(rows[0], dict) and {*names, AUDIO}.intersection(map(fold, rows[0])):
            yield from ((f"{place}, row {number}", row) for number, row in enumerate(rows, 1))
            return
    yield place, record


def _dump(row: Row, number: int) -> str:
    try:
        return json.dumps(row, ensure_ascii=False, default=lambda value: value.isoformat())
    except AttributeError:
        raise cannot_hold(
            "JSON", number, "binary data", "Write .parquet, or leave the column out with --drop."
        ) from None


def write_lines(rows: Iterable[Row], path: Path) -> None:
    with create_text(path) as file:
        file.writelines(_dump(row, number) + "\n" for number, row in enumerate(rows, 1))


def write(rows: Iterable[Row], path: Path) -> None:
    with create_text(path) as file:
        file.write("[")
        file.writelines(("\n" if number == 1 else ",\n") + _dump(row, number) for number, row in enumerate(rows, 1))
        file.write("\n]\n")
