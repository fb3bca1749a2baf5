"""Sound has a worker and a queue of its own, so that it never holds up a text."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from typing import cast

from dataset_scripts.clips import AUDIO, Clip
from embrace_bert.inference.predictor import Predictor
from embrace_bert.server import limits
from embrace_core.errors import UserError
from embrace_core.rows import Json, Row


class Busy(UserError):
    pass


class Ears:
    """For the event loop's thread alone."""

    def __init__(self) -> None:
        self.are_installed = find_spec("faster_whisper") is not None
        self._worker, self._waiting = ThreadPoolExecutor(1), 0

    async def heard(self, model: Predictor, clip: Clip, context: Json) -> Row:
        """A row with `text` and `nbest`."""
        if self._waiting >= limits.MOST_WAITING_CLIPS:
            raise Busy(f"{self._waiting} clips are waiting to be heard. Try again in a moment.")
        row = cast(Row, {"text": "", AUDIO: clip, **({} if context is None else {"context": context})})
        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._worker, model.heard, row)
        finally:
            self._waiting -= 1
