"""Learn every column before writing the first row, without holding the rows in memory."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO

from dataset_scripts.rows import ALIASES
from embrace_core.rows import Row


class Spool:
    """Rows kept in a private file, which can be read in batches any number of times."""

    def __init__(self, rows: Iterable[Row], file: IO[bytes]) -> None:
        self._file, self._batches = file, 0
        seen: dict[str, None] = {}
        stream = iter(rows)
        while batch := list(islice(stream, 5000)):
            seen.update((name, None) for row in batch for name in row)
            pickle.dump(batch, file)
            self._batches += 1
        self.columns = [name for name in ALIASES if name in seen] + [name for name in seen if name not in ALIASES]

    def batches(self) -> Iterator[list[Row]]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._batches))


@contextmanager
def spooled(rows: Iterable[Row], beside: Path) -> Iterator[Spool]:
    with tempfile.TemporaryFile(dir=beside.parent) as file:
        yield Spool(rows, file)
