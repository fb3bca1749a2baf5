"""The one progress bar."""

import sys
from collections.abc import Iterable

from tqdm import tqdm


def progress(
    description: str, iterable: Iterable[object] | None = None, total: int | None = None, unit: str = "row"
) -> tqdm:
    """A bar with the time left: live on a terminal, and a line now and then in a log."""
    live = sys.stderr.isatty()
    return tqdm(
        iterable,
        description,
        total,
        leave=False,
        unit=unit,
        smoothing=0.02,
        mininterval=0.2 if live else 30,
        maxinterval=60,
        delay=1 if live else 30,
    )
