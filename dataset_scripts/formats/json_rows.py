"""JSON Lines, and JSON with a list of rows."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from dataset_scripts.formats.lines import create_text, numbered_lines, read_document
from dataset_scripts.formats.losses import cannot_hold
from dataset_scripts.rows import ALIASES, MAX_NESTING, Located, ReadOptions, fold
from perturbation_aug.errors import UserError, quoted
from perturbation_aug.rows import Json, Record, Row

_SPACE = re.compile(r"\s*")


def _object(pairs: list[tuple[str, Json]]) -> Record:
    record = dict(pairs)
    if len(record) < len(pairs):
        names = [name for name, _ in pairs]
        raise ValueError(f"the key {quoted({name for name in names if names.count(name) > 1})} stands twice")
    return record


_DECODER = json.JSONDecoder(object_pairs_hook=_object)


def _decode(text: str, at: int, path: Path | str, line: int) -> tuple[Json, int]:
    try:
        return _DECODER.raw_decode(text, at)
    except RecursionError:
        raise UserError(
            f"{path}, line {line}: the row is nested more than {MAX_NESTING} levels deep. Flatten it."
        ) from None
    except ValueError as error:
        if isinstance(error, json.JSONDecodeError):
            line += text.count("\n", at, min(error.pos, len(text.rstrip())))
        reason = getattr(error, "msg", error)
        raise UserError(
            f"{path}, line {line}: this is not valid JSON ({reason}).\n"
            "  Mend it, or copy the file again if it was cut off."
        ) from None


def parse_line(line: str, path: Path | str, number: int) -> Json:
    text = line.lstrip("\ufeff").strip()
    record, end = _decode(text, 0, path, number)
    if end < len(text):
        raise UserError(
            f"{path}, line {number}: something follows the row on its line.\n  Put one row on each line, with no comma."
        )
    return record


def read_lines(path: Path, options: ReadOptions) -> Iterator[Located]:
    first = True
    for number, line in numbered_lines(path, options.encoding):
        if first and (line.lstrip().startswith("[") or line.strip() == "{"):  # a JSON document under the other name
            yield from read(path, options)
            return
        if line.strip():
            first = False
            yield f"{path}, line {number}", parse_line(line, path, number)


def read(path: Path, options: ReadOptions) -> Iterator[Located]:
    """Read a list of rows, an object around one such list, or rows one after another."""
    text = read_document(path, options.encoding)
    at, line = 0, 1

    def advance(to: int) -> str:
        nonlocal at, line
        to = _SPACE.match(text, to).end()  # type: ignore[union-attr]
        line, at = line + text.count("\n", at, to), to
        return text[at : at + 1]

    in_list = advance(0) == "["
    following = advance(at + in_list)
    while following not in ("", "]"):
        record, end = _decode(text, at, path, line)
        if in_list:
            yield f"{path}, line {line}", record
        else:
            yield from _unwrap(record, f"{path}, line {line}", options)
        following = advance(end)
        if in_list and following == ",":
            following = advance(at + 1)
        elif in_list and following != "]":
            break
    if following != ("]" if in_list else "") or advance(min(at + 1, len(text))):
        raise UserError(
            f"{path}, line {line}: the list of rows does not go on or close as JSON must.\n"
            "  Mend it, or copy the file again if it was cut off."
        )


def _unwrap(record: Json, place: str, options: ReadOptions) -> Iterator[Located]:
    names = {*ALIASES["text"], *ALIASES["tokens"], fold(options.text_column or "text")}
    if isinstance(record, dict) and not names.intersection(map(fold, record)):
        inner = record.get("rasa_nlu_data", record)
        lists = (
            {key: value for key, value in inner.items() if isinstance(value, list) and value}
            if isinstance(inner, dict)
            else {}
        )
        rows = lists.get("common_examples") or (next(iter(lists.values())) if len(lists) == 1 else None)
        if rows and isinstance(rows[0], dict) and names.intersection(map(fold, rows[0])):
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
