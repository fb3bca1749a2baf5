"""The threads that do the work, so that no request holds up a small one."""

import asyncio
import gc
import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

# In seconds. A small request changes threads some twenty times, and at each may wait this long for a large one.
SWITCH_INTERVAL = 0.0002
BETWEEN_COLLECTIONS = 3600  # seconds. They free what other requests left behind while a list was being indexed.

Result = TypeVar("Result")


class Workers:
    """Large requests take turns on one thread, a piece at a time. Work that has not begun ends with its request."""

    def __init__(self) -> None:
        self._for_small, self._for_large = ThreadPoolExecutor(max(2, os.cpu_count() or 1)), ThreadPoolExecutor(1)
        self._for_lists = ThreadPoolExecutor(1)
        self._collected_at = time.monotonic()

    async def small(self, work: Callable[..., Result], *arguments: object) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._for_small, work, *arguments)

    async def large(self, work: Callable[..., Result], *arguments: object) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._for_large, work, *arguments)

    async def on_lists(self, work: Callable[..., Result], *arguments: object) -> Result:
        """Indexing a long list takes seconds, and cannot be cut into pieces."""
        return await asyncio.get_running_loop().run_in_executor(self._for_lists, self._uncollected, work, *arguments)

    def _uncollected(self, work: Callable[..., Result], *arguments: object) -> Result:
        """A million new objects would set off one full garbage collection after another, and each stops all threads."""
        if time.monotonic() - self._collected_at > BETWEEN_COLLECTIONS:
            self._collected_at = time.monotonic()
            gc.collect()
        gc.collect(generation=1)
        gc.disable()
        try:
            return work(*arguments)
        finally:
            gc.freeze()
            gc.unfreeze()  # all is now of the oldest generation, which only a full collection looks at
            gc.enable()


def switch_threads_often() -> None:
    sys.setswitchinterval(SWITCH_INTERVAL)
