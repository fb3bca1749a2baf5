"""fastText's lines, as in `__label__greet good morning`."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from dataset_scripts.formats.lines import holds, numbered_lines
from dataset_scripts.rows import Located, ReadOptions
from embrace_core.errors import UserError

_LABEL = re.compile(r"(?:^|(?<=\s))__label__(\S+)")


def is_labelled(path: Path, encoding: str | None) -> bool:
    return holds(path, r'(?m)^"?__label__', encoding)


def read(path: Path, options: ReadOptions) -> Iterator[Located]:
    """doccano adds comments at the end, and quotes a line as CSV would."""
    lines = numbered_lines(path, options.encoding)
    for number, line in lines:
        if line.startswith(('"__label__', '" ')):
            while line.count('"') % 2 and (more := next(lines, None)):
                line += more[1]
            try:
                line = next(csv.reader([line], strict=True))[0]
            except csv.Error:
                raise UserError(f"{path}, line {number}: its quotes do not match.\n  Mend them.") from None
        if line.strip():
            text = _LABEL.sub("", line.partition("__comment__")[0]).strip()
            yield f"{path}, line {number}", {"text": text, "label": _LABEL.findall(line) or None}
