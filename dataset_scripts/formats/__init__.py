"""The table of formats, and the choice among them."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple, cast

from dataset_scripts.clips import SUFFIXES
from dataset_scripts.formats import (
    conll,
    delimited,
    fasttext,
    json_rows,
    lines,
    losses,
    parquet,
    seq_folder,
    xlsx,
    yaml_files,
)
from dataset_scripts.outputs import check_file, check_folder, whole_file, whole_folder
from dataset_scripts.rows import Located, ReadOptions
from embrace_core.bio import to_tags
from embrace_core.errors import UserError
from embrace_core.rows import Row
from embrace_core.utterance import Utterance


class Format(NamedTuple):
    read: Callable[[Path, ReadOptions], Iterator[Located]]
    write: Callable[[Iterable[Row], Path], None] | None = None
    has_columns: bool = True


def _read_by_looks(path: Path, options: ReadOptions) -> Iterator[Located]:
    """A .txt file may be JSON, a spreadsheet's export, fastText, CoNLL or plain lines."""
    top = [line for _, line in islice(lines.numbered_lines(path, options.encoding), 30) if line.strip()]
    if top and top[0].lstrip().startswith('{"'):
        return json_rows.read_lines(path, options)
    if fasttext.is_labelled(path, options.encoding):
        return fasttext.read(path, options)
    if conll.looks_tagged(top):
        return conll.read(path, options)
    _, header_score = delimited.find_separator(top, options, "\t")
    if header_score > 1 or options.text_column or (top and all("\t" in line.strip() for line in top)):
        return delimited.read(path, options)
    return lines.read(path, options)


def _not_a_project(path: Path, options: ReadOptions) -> Iterator[Located]:
    yaml_files.documents(path, options.encoding)
    raise UserError(
        f'{path} has neither Rasa\'s "nlu:" section nor "intents:" with templates.\n'
        "  Give the file with the examples, usually data/nlu.yml, or the project's folder."
    )


def _not_rasa(path: Path, options: ReadOptions) -> Iterator[Located]:
    raise UserError(
        f'{path} is Markdown with no "## intent:NAME" section, as Rasa writes them.\n'
        "  Add those, or save a table as .csv, or plain lines as .txt."
    )


_CONLL = Format(conll.read, conll.write, has_columns=False)
_JSONL = Format(json_rows.read_lines, json_rows.write_lines)
_SEQ_FOLDER = Format(seq_folder.read, seq_folder.write, has_columns=False)
FORMATS = {
    ".jsonl": _JSONL,
    ".ndjson": _JSONL,
    ".json": Format(json_rows.read, json_rows.write),
    ".csv": Format(delimited.read, partial(delimited.write, separator=",")),
    ".tsv": Format(delimited.read, partial(delimited.write, separator="\t")),
    ".parquet": Format(parquet.read, parquet.write),
    ".conll": _CONLL,
    ".conllu": Format(conll.read),
    ".bmes": Format(conll.read),
    ".md": Format(_not_rasa),
    ".bio": _CONLL,
    ".iob": _CONLL,
    ".yml": Format(_not_a_project),
    ".yaml": Format(_not_a_project),
    ".xlsx": Format(xlsx.read),
    ".txt": Format(_read_by_looks),
}


def extension(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_path(path: Path, options: ReadOptions) -> Iterator[Located]:
    if path.is_dir():
        return seq_folder.read(path, options)
    if extension(path) in (".xls", ".ods", ".numbers"):
        raise UserError(f"{path} is in a format that cannot be read.\n  Save it as .xlsx or .csv.")
    if extension(path) in SUFFIXES:
        raise UserError(
            f'{path} is sound, and holds no rows.\n  Give it to predict --audio, or name it as a row\'s "audio".'
        )
    if not path.is_file():
        raise UserError(
            f"{path} is a pipe or a device, and the format is found by reading twice.\n  Save it to a file first."
        )
    return FORMATS.get(extension(path), FORMATS[".txt"]).read(path, options)


def output_format(path: Path) -> Format:
    """Pick the format by extension (a path with none is a seq.in folder), and see that it can be written."""
    if not path.suffix:
        check_folder(path, "seq.in folder")
        return _SEQ_FOLDER
    found = FORMATS.get(extension(path))
    if found is None or found.write is None or path.name.lower().endswith(".parquet.gz"):
        writable = ", ".join(name for name, known in FORMATS.items() if known.write)
        raise UserError(
            f"cannot write {path} in the format of its extension.\n"
            f"  Use {writable}, or no extension for a seq.in folder."
        )
    check_file(path)
    return found


def write_rows(rows: Iterable[Row], path: Path, tags: bool = False) -> int:
    """Write all rows or nothing, and give their number. With `tags`, slots are written as tokens and tags."""
    found, count = output_format(path), 0

    def prepared() -> Iterator[Row]:
        nonlocal count
        for count, row in enumerate(rows, 1):
            yield _as_tags(row, count) if tags and found.has_columns and "slots" in row else row

    assert found.write is not None
    with whole_folder(path, "seq.in folder") if found is _SEQ_FOLDER else whole_file(path) as draft:
        found.write(prepared(), draft)
    return count


def _as_tags(row: Row, number: int) -> Row:
    losses.exact_tags(row, "the tags form", number)
    tokens, tags = to_tags(Utterance.from_row(row))
    return cast(Row, {name: value for name, value in row.items() if name != "slots"} | {"tokens": tokens, "tags": tags})
