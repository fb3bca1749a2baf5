"""The sound of one Wyoming request, as it arrives."""

import numpy as np
from wyoming.event import Event

from dataset_scripts.clips import LONGEST, Clip, read_clip
from embrace_bert.server import limits
from embrace_core.errors import UserError
from embrace_core.rows import Json

_SAMPLES = {2: "<i2", 4: "<i4"}  # by their width in bytes
MOST_CHANNELS = 8


class Recording:
    """A client goes on sending after a fault, so the first one is kept until it stops."""

    def __init__(self, context: Json = None) -> None:
        self.context = context
        self._bytes, self._fault = bytearray(), ""
        self._form: tuple[int, int, int] | None = None

    def add(self, chunk: Event) -> None:
        self._fault = self._fault or self._fault_of(chunk)
        if self._fault:
            self._bytes.clear()
        else:
            self._bytes += chunk.payload or b""

    def _fault_of(self, chunk: Event) -> str:
        rate, width, channels = (chunk.data.get(name) for name in ("rate", "width", "channels"))
        if type(rate) is not int or type(width) is not int or type(channels) is not int:
            return '"rate", "width" and "channels" must be whole numbers.'
        if width not in _SAMPLES or not 1 <= channels <= MOST_CHANNELS or rate < 1:
            return f"the samples must have 2 or 4 bytes, in 1 to {MOST_CHANNELS} channels, at a rate above 0."
        self._form = self._form or (rate, width, channels)
        if self._form != (rate, width, channels):
            return "the rate, the width or the channels changed within the audio."
        size = len(self._bytes) + len(chunk.payload or b"")
        if size > limits.MOST_SOUND_BYTES:
            return f"the audio has more than {limits.MOST_SOUND_BYTES:,} bytes."
        return f"the audio is longer than {LONGEST} seconds." if size > LONGEST * rate * width * channels else ""

    def clip(self) -> Clip:
        if self._fault:
            raise UserError(self._fault)
        if self._form is None:
            return read_clip(np.zeros(1))
        rate, width, channels = self._form
        samples = np.frombuffer(self._bytes, _SAMPLES[width], len(self._bytes) // (width * channels) * channels)
        mono = samples.reshape(-1, channels).mean(1, dtype=np.float32) / 2 ** (8 * width - 1)
        return read_clip({"array": mono, "sampling_rate": rate})
