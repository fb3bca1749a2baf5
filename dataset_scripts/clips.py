"""Sound that stands in a row in place of its text."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from dataset_scripts.cells import describe
from embrace_core.errors import UserError
from embrace_core.rows import Json, Row

AUDIO = "audio"
SAMPLE_RATE = 16_000
LONGEST = 30  # seconds, which is all that Whisper takes at once
LOWEST_RATE, HIGHEST_RATE = 4000, 384_000


@dataclass(frozen=True, eq=False)
class Clip:
    """A file, its bytes, or samples [frames, channels] from -1 to 1 at `rate`. Nothing is read until it is heard.

    `place` opens an error, and `written` is a file's path as the row gave it.
    """

    sound: Path | bytes | np.ndarray
    rate: int = SAMPLE_RATE
    place: str = ""
    written: str | None = None

    def found_at(self, place: str) -> "Clip":
        return replace(self, place=place)

    def within(self, folder: Path) -> "Clip":
        return replace(self, sound=folder / self.sound) if isinstance(self.sound, Path) else self


def clip_in(row: Row) -> Clip | None:
    """None also where `audio` is a column of the user's own, beside a text."""
    return audio if isinstance(audio := row.get(AUDIO), Clip) else None


def undecoded(rows: Json) -> Json:
    """A `Dataset` of sound with its files as they are stored, as it would need a further library to decode them."""
    features = getattr(rows, "features", None) or {}
    is_encoded = getattr(features.get(AUDIO), "decode", False) is True
    return rows.cast_column(AUDIO, replace(features[AUDIO], decode=False)) if is_encoded else rows


def is_sound(given: Json) -> bool:
    """Of an input that is no row. A string is a text."""
    is_samples = isinstance(given, np.ndarray) and given.dtype.kind in "fi" and given.size > 0
    return is_samples or isinstance(given, os.PathLike | bytes | bytearray)


def read_clip(given: Json) -> Clip:
    """The two kinds of object are those of the `Audio` columns of `datasets`."""
    if isinstance(given, Mapping) and given.get("array") is not None:
        return _of_samples(given["array"], given.get("sampling_rate"))
    if isinstance(given, Mapping) and (stored := given.get("bytes") or given.get("path")):
        given = stored
    if isinstance(given, str | os.PathLike) and (path := os.fspath(given)):
        return Clip(Path(path), written=path)
    if isinstance(given, bytes | bytearray):
        return Clip(bytes(given))
    if isinstance(given, np.ndarray):
        return _of_samples(given, SAMPLE_RATE)
    raise UserError(
        f"the audio is {describe(given)}.\n"
        '  Give the path or the bytes of a file, or {"array": samples, "sampling_rate": 16000}.'
    )


def _of_samples(given: Json, rate: Json) -> Clip:
    if not isinstance(rate, int | np.integer) or not LOWEST_RATE <= rate <= HIGHEST_RATE:
        raise UserError(f'"sampling_rate" must be a whole number from {LOWEST_RATE:,} to {HIGHEST_RATE:,}.')
    try:
        samples = np.asarray(given)
    except ValueError:
        samples = np.array(None)
    if samples.dtype in (np.int16, np.int32) or (samples.dtype.kind == "f" and np.isfinite(samples).all()):
        scale = 1 if samples.dtype.kind == "f" else np.iinfo(samples.dtype).max + 1
        if samples.ndim in (1, 2) and np.abs(samples).max(initial=0) <= 2 * scale:
            frames = samples[:, None] if samples.ndim == 1 else max(samples, samples.T, key=len)
            return Clip(frames.astype(np.float32) / scale, int(rate))
    raise UserError(
        "these are no samples of sound.\n"
        "  Give floats from -1 to 1, or an array of int16 or int32, with one dimension or with two for stereo."
    )
