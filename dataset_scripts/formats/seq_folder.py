"""A folder with `seq.in` (tokens), and `seq.out` (tags), `label` or both: one utterance on each line."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import zip_longest
from pathlib import Path

from dataset_scripts.formats.lines import create_text, numbered_lines
from dataset_scripts.formats.losses import cannot_hold, check_line_fields, exact_tags
from dataset_scripts.rows import Located, ReadOptions
from embrace_core.errors import UserError
from embrace_core.rows import Row

_FILES = {"tokens": "seq.in", "tags": "seq.out", "label": "label"}
_NAME = "a seq.in folder"


def read(folder: Path, options: ReadOptions) -> Iterator[Located]:
    files = {part: folder / name for part, name in _FILES.items() if (folder / name).is_file()}
    streams = [numbered_lines(path, options.encoding) for path in files.values()]
    for number, items in enumerate(zip_longest(*streams), 1):
        lines = {part: item[1].strip() for part, item in zip(files, items, strict=True) if item}
        if not any(lines.values()):
            continue
        if missing := [path for part, path in files.items() if part not in lines]:
            raise UserError(
                f"{missing[0]} ends before line {number}, but the files beside it go on.\n"
                "  Give each file one line for each utterance."
            )
        yield (
            f"{folder}, line {number}",
            {part: line if part == "label" else line.split() for part, line in lines.items()},
        )


def write(rows: Iterable[Row], folder: Path) -> None:
    with ExitStack() as stack:
        files = {part: stack.enter_context(create_text(folder / name)) for part, name in _FILES.items()}
        annotated, labelled = set(), False
        for number, row in enumerate(rows, 1):
            check_line_fields(row, ("text", "label", "slots"), _NAME, number)
            tokens, tags = exact_tags(row, _NAME, number)
            if not tokens or " ".join(tokens) != row["text"]:
                raise cannot_hold(_NAME, number, "an empty text, uneven spacing, or a slot that ends inside a word")
            annotated.add("slots" in row)
            if len(annotated) > 1:
                raise cannot_hold(_NAME, number, "rows with and without slot annotation together")
            labelled |= "label" in row
            for part, line in (("tokens", row["text"]), ("tags", " ".join(tags)), ("label", row.get("label", ""))):
                files[part].write(line + "\n")
    for name, wanted in (("seq.out", True in annotated), ("label", labelled)):
        if not wanted:
            (folder / name).unlink()
