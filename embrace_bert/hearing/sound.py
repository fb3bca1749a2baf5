"""A clip as Whisper takes it: one channel of floats at 16 kHz."""

import io
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from dataset_scripts.clips import LONGEST, Clip
from embrace_core.errors import UserError
from embrace_core.rows import SAMPLE_RATE

LEAST_PEAK, SILENCE = 0.1, 1e-6
# FFmpeg also knows playlists, which would have it open other files and addresses.
_ONLY_SOUND = {
    "format_whitelist": "wav,w64,aiff,au,caf,flac,mp3,aac,ogg,matroska,mov,amr",
    "protocol_whitelist": "none",
}


def samples_of(clip: Clip) -> np.ndarray:
    try:
        return _decoded(clip)
    except UserError as error:
        raise UserError(f"{clip.place}: {error}" if clip.place else str(error)) from None


def _decoded(clip: Clip) -> np.ndarray:
    name = clip.sound if isinstance(clip.sound, Path) else "the audio"
    try:
        if isinstance(clip.sound, np.ndarray):
            return _resampled(_frames_of(clip.sound, clip.rate), name)
        with (
            clip.sound.open("rb") if isinstance(clip.sound, Path) else io.BytesIO(clip.sound) as file,
            av.open(file, "r", container_options=_ONLY_SOUND) as container,
        ):
            return _resampled(_sound_frames(container), name)
    except UserError:
        raise
    except (av.FFmpegError, IndexError, ValueError):
        raise UserError(
            f"{name} is not a sound file, or is damaged.\n  Give WAV, FLAC, MP3, Ogg, Opus, WebM or M4A."
        ) from None
    except OSError as error:
        raise UserError(f"cannot read {name}: {error.strerror}.\n  Check the path.") from None


def _sound_frames(container: InputContainer) -> Iterator[av.AudioFrame]:
    """As a player does, it goes on past a packet that is damaged, such as the last of a file that was cut off."""
    good = bad = 0
    for packet in container.demux(container.streams.audio[0]):
        try:
            yield from packet.decode()
            good += packet.size > 0
        except av.InvalidDataError:
            bad += 1
    if bad > good:
        raise ValueError("mostly damaged")


def _frames_of(samples: np.ndarray, rate: int) -> Iterable[av.AudioFrame]:
    for start in range(0, len(samples), rate):
        frame = av.AudioFrame.from_ndarray(samples[start : start + rate].mean(1)[None], "flt", "mono")
        frame.sample_rate = rate
        yield frame


def _resampled(frames: Iterable[av.AudioFrame], name: object) -> np.ndarray:
    """It stops at the limit: a small file may hold hours, and its header may not say so."""
    resampler, parts, length = av.AudioResampler("flt", "mono", SAMPLE_RATE), [np.zeros(0, np.float32)], 0
    for frame in chain(frames, [None]):
        for resampled in resampler.resample(frame):
            parts.append(resampled.to_ndarray()[0])
            length += resampled.samples
        if length > (LONGEST + 0.5) * SAMPLE_RATE:  # codecs pad
            raise UserError(f"{name} is longer than {LONGEST} seconds.\n  Give one request at a time.")
    return _levelled(np.nan_to_num(np.concatenate(parts)[: LONGEST * SAMPLE_RATE], posinf=0, neginf=0))


def _levelled(samples: np.ndarray) -> np.ndarray:
    """Voice detection misses a very quiet recording, and one whose zero is offset."""
    samples = samples - (samples.mean() if samples.size else 0)
    peak = np.abs(samples).max(initial=0)
    return samples * (np.clip(peak, LEAST_PEAK, 1) / peak) if peak > SILENCE else np.zeros_like(samples)
