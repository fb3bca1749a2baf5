"""The threads that do the work, so that no request holds up a small one."""

import asyncio
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

# In seconds. A small request changes threads some twenty times, and at each may wait this long for a large one.
SWITCH_INTERVAL = 0.0002

Result = TypeVar("Result")


class Workers:
    """Large requests take turns on one thread, a piece at a time. Work that has not begun ends with its request."""

    def __init__(self) -> None:
        self._for_small, self._for_large = ThreadPoolExecutor(max(2, os.cpu_count() or 1)), ThreadPoolExecutor(1)
        self._for_lists = ThreadPoolExecutor(1)

    async def small(self, work: Callable[..., Result], *arguments: object) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._for_small, work, *arguments)

    async def large(self, work: Callable[..., Result], *arguments: object) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._for_large, work, *arguments)

    async def on_lists(self, work: Callable[..., Result], *arguments: object) -> Result:
        """Indexing a long list takes seconds, and cannot be cut into pieces."""
        return await asyncio.get_running_loop().run_in_executor(self._for_lists, work, *arguments)


def switch_threads_often() -> None:
    sys.setswitchinterval(SWITCH_INTERVAL)
