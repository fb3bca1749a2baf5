"""Sound that stands in a row in place of its text."""

import io
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

import numpy as np

from dataset_scripts.cells import describe
from embrace_core.errors import UserError
from embrace_core.rows import SAMPLE_RATE, Json, Row

AUDIO = "audio"
LONGEST = 30  # seconds, which is all that Whisper takes at once
SUFFIXES = (".wav", ".flac", ".mp3", ".ogg", ".opus", ".webm", ".m4a")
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


def without_sound(row: Row) -> Row:
    """The path of a file stays, as a column."""
    kept = {name: each for name, each in row.items() if name != AUDIO}
    clip = clip_in(row)
    return cast(Row, kept | ({AUDIO: clip.written} if clip and clip.written else {}))


def undecoded(rows: Json) -> Json:
    """A `Dataset` of sound with its files as they are stored, as it would need a further library to decode them."""
    features = getattr(rows, "features", None) or {}
    is_encoded = getattr(features.get(AUDIO), "decode", False) is True
    return rows.cast_column(AUDIO, replace(features[AUDIO], decode=False)) if is_encoded else rows


def _as_array(given: Json) -> Json:
    return given.detach().cpu().numpy() if hasattr(given, "requires_grad") else given  # a tensor


def is_sound(given: Json) -> bool:
    """Of an input that is no row. A string is a text."""
    if isinstance(given, Mapping):
        return given.keys() - {"path"} == {"array", "sampling_rate"}
    if isinstance(given := _as_array(given), np.ndarray):
        return given.dtype.kind in "fi" and given.size > 0
    return isinstance(given, os.PathLike | bytes | bytearray | io.BufferedIOBase)


def read_clip(given: Json, rate: Json = None) -> Clip:
    """The two kinds of object are those of the `Audio` columns of `datasets`. `rate` is for bare samples."""
    if isinstance(given, Mapping) and given.get("array") is not None:
        return _of_samples(_as_array(given["array"]), given.get("sampling_rate"))
    if isinstance(given, Mapping) and (stored := given.get("bytes") or given.get("path")):
        given = stored
    if isinstance(given, str | os.PathLike) and (path := os.fspath(given)):
        return Clip(Path(path), written=path)
    if isinstance(given, bytes | bytearray | io.BufferedIOBase):
        return Clip(given.read() if isinstance(given, io.BufferedIOBase) else bytes(given))
    if isinstance(given := _as_array(given), np.ndarray) or (isinstance(given, list) and rate is not None):
        return _of_samples(given, SAMPLE_RATE if rate is None else rate)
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
        is_one_clip = samples.ndim == 1 or (samples.ndim == 2 and min(samples.shape) in (1, 2))
        if is_one_clip and np.abs(samples).max(initial=0) <= 2 * scale:
            frames = samples[:, None] if samples.ndim == 1 else max(samples, samples.T, key=len)
            return Clip(frames.astype(np.float32) / scale, int(rate))
    raise UserError(
        "these are no samples of sound.\n"
        "  Give floats from -1 to 1, or an array of int16 or int32, with one dimension or with two for stereo. "
        "Give several clips as a list."
    )
