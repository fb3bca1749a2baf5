"""CoNLL: a token and its tag on each line, and a blank line after each utterance.

The token is the first column, or the second after its number, and the tag the last; or the tag comes first.
`# text = ...` and `# label = ...` lines above an utterance hold what the columns cannot.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import NamedTuple

from dataset_scripts.formats.lines import create_text, numbered_lines
from dataset_scripts.formats.losses import cannot_hold, check_line_fields, exact_tags
from dataset_scripts.rows import Located, ReadOptions
from embrace_core.bio import is_tag
from embrace_core.errors import UserError
from embrace_core.rows import Record, Row

_COMMENT = re.compile(r"# ([\w.-]+)(?: =|:)(?: (.*))?$")
_COLUMNS = re.compile(r"[ \t]+")


class _Layout(NamedTuple):
    token: int = 0
    tag: int = -1
    bare_tags: bool = False


def _cells(line: str) -> list[str]:
    return [cell.strip(" ") for cell in line.split("\t")] if line.count("\t") in (1, 9) else _COLUMNS.split(line)


def _layout(lines: list[str]) -> _Layout:
    """From the first lines of a file."""
    grid = [
        cells
        for line in lines
        if line and line[0] != "#" and len(cells := _cells(line)) > 1 and cells[0] != "-DOCSTART-"
    ]
    firsts, lasts = [cells[0] for cells in grid], [cells[-1] for cells in grid]
    if grid and all(map(is_tag, firsts)) and not all(map(is_tag, lasts)):
        return _Layout(token=1, tag=0)
    numbers = [int(first) if first.isascii() and first.isdigit() and len(first) < 6 else -1 for first in firsts]
    counts_up = len(grid) > 1 and all(
        after in (0, 1, before + 1) and after >= 0 for before, after in pairwise([0, *numbers])
    )
    is_numbered = counts_up and all(len(cells) > 2 for cells in grid)
    return _Layout(token=int(is_numbered), bare_tags="O" in lasts and set(filter(is_tag, lasts)) == {"O"})


def looks_tagged(lines: list[str]) -> bool:
    body = [line.strip() for line in lines if not line.startswith("# ")]
    tag = _layout(body).tag
    return sum(len(cells := _cells(line)) > 1 and is_tag(cells[tag]) for line in body) > len(body) / 2


def read(path: Path, options: ReadOptions) -> Iterator[Located]:
    lines = ((number, line.strip(" \t\r\n")) for number, line in numbered_lines(path, options.encoding))
    top = list(islice(lines, 2000))
    layout, universal = _layout([line for _, line in top]), ".conllu" in path.name.lower()
    record: Record = {}
    first = 0
    for number, line in chain(top, lines, [(0, "")]):
        cells = _cells(line)
        tag = cells[layout.tag]
        tag = f"I-{tag}" if layout.bare_tags and not is_tag(tag) else tag
        tagged = len(cells) > 1 and is_tag(tag)
        if not line:
            record.pop("last_word", None)
            if "tokens" in record or "text" in record:
                yield f"{path}, line {first}", {"tokens": [], "tags": []} | record
            record, first = {}, 0
            continue
        first = first or number
        if "tokens" not in record and (comment := _COMMENT.match(line)):
            if comment[1] != "slots":
                record[comment[1]] = comment[2] or ""
        elif "tokens" not in record and (
            cells[0] == "-DOCSTART-" or (line.startswith(("#", "IMGID:")) and (layout.bare_tags or not tagged))
        ):
            continue
        elif universal and len(cells) == 10:
            _add_universal(record, cells)
        elif tagged:
            record.setdefault("tokens", []).append(cells[layout.token])
            record.setdefault("tags", []).append(tag)
        else:
            raise UserError(
                f'{path}, line {number}: expected a token and then its tag, but found "{line[:60]}".\n'
                "  End the line with O, or a tag such as B-city."
            )


def _add_universal(record: Record, cells: list[str]) -> None:
    """CoNLL-U has no column for slots, so a tag is looked for in its last, as in NER=B-city. Only words are counted."""
    first, _, last = cells[0].partition("-")
    if "." in first or (first.isdigit() and int(first) <= record.get("last_word", 0)):
        return
    tags = [tag for part in cells[9].split("|") if is_tag(tag := part.rpartition("=")[2])]
    record.setdefault("tokens", []).append(cells[1])
    record.setdefault("tags", []).append(tags[0] if tags else "O")
    if last.isdigit():  # such as "du", which the next lines take apart
        record["last_word"] = int(last)


def write(rows: Iterable[Row], path: Path) -> None:
    with create_text(path) as file:
        for number, row in enumerate(rows, 1):
            check_line_fields(row, ("text", "label", "slots"), "CoNLL", number)
            if "slots" not in row:
                raise cannot_hold(
                    "CoNLL", number, "a row without slot annotation: it would read back as having no slots"
                )
            tokens, tags = exact_tags(row, "CoNLL", number)
            if tokens[:1] == ["-DOCSTART-"]:
                raise cannot_hold("CoNLL", number, "a text that starts with -DOCSTART-")
            if not tokens or " ".join(tokens) != row["text"]:
                file.write(f"# text = {row['text']}\n")
            if "label" in row:
                file.write(f"# label = {row['label']}\n")
            file.writelines(f"{token}\t{tag}\n" for token, tag in zip(tokens, tags, strict=True))
            file.write("\n")
