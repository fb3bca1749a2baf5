"""CoNLL: a token and its tag on each line, and a blank line after each utterance.

The token is the first column and the tag the last. `# text = ...` and `# label = ...` lines above an
utterance hold what the columns cannot.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from dataset_scripts.formats.lines import create_text, numbered_lines
from dataset_scripts.formats.losses import cannot_hold, check_line_fields, exact_tags
from dataset_scripts.rows import Located, ReadOptions
from perturbation_aug.bio import is_tag
from perturbation_aug.errors import UserError
from perturbation_aug.rows import Record, Row

_COMMENT = re.compile(r"# ([\w.-]+)(?: =|:)(?: (.*))?$")
_COLUMNS = re.compile(r"[ \t]+")


def read(path: Path, options: ReadOptions) -> Iterator[Located]:
    record: Record = {}
    first = 0
    for number, line in chain(numbered_lines(path, options.encoding), [(0, "")]):
        line = line.strip(" \t\r\n")
        columns = [cell.strip(" ") for cell in line.split("\t")] if line.count("\t") == 1 else _COLUMNS.split(line)
        tagged = len(columns) > 1 and is_tag(columns[-1])
        if not line:
            if "tokens" in record or "text" in record:
                yield f"{path}, line {first}", {"tokens": [], "tags": []} | record
            record, first = {}, 0
            continue
        first = first or number
        if "tokens" not in record and (comment := _COMMENT.match(line)):
            if comment[1] != "slots":
                record[comment[1]] = comment[2] or ""
        elif "tokens" not in record and (
            columns[0] == "-DOCSTART-" or (line.startswith(("#", "IMGID:")) and not tagged)
        ):
            continue
        elif tagged:
            record.setdefault("tokens", []).append(columns[0])
            record.setdefault("tags", []).append(columns[-1])
        else:
            raise UserError(
                f'{path}, line {number}: expected a token and then its tag, but found "{line[:60]}".\n'
                "  End the line with O, or a tag such as B-city."
            )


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
