"""Speech synthesisers and recognisers behind two signatures. Audio is mono float32 at 16 kHz."""

import io
import shutil
import subprocess
import wave
from collections.abc import Callable
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from perturbation_aug.errors import UserError, import_extra
from perturbation_aug.pretrained import quiet_transformers

Speaker = Callable[[str, str, Random], np.ndarray]
Recogniser = Callable[[np.ndarray], str]

SAMPLE_RATE = 16_000


def _resample(samples: np.ndarray, rate: int) -> np.ndarray:
    from scipy.signal import resample_poly

    silence = np.zeros(SAMPLE_RATE // 5)
    return np.concatenate([silence, resample_poly(samples, SAMPLE_RATE, rate), silence]).astype(np.float32)


def espeak(text: str, voice: str, rng: Random) -> np.ndarray:
    program = shutil.which("espeak-ng")
    if program is None:
        raise UserError(
            "espeak-ng is not installed.\n"
            "  Install it (apt install espeak-ng, brew install espeak-ng), or use --speaker piper."
        )
    command = [program, "--stdout", "--stdin", "-v", voice, "-s", str(rng.randint(125, 165))]
    result = subprocess.run(command, input=text.encode(), capture_output=True, check=False)
    if result.returncode or not result.stdout:
        raise UserError(f'espeak-ng cannot speak with the voice "{voice}".\n  `espeak-ng --voices` lists its voices.')
    with wave.open(io.BytesIO(result.stdout)) as sound:
        return _resample(np.frombuffer(sound.readframes(sound.getnframes()), np.int16) / 32768, sound.getframerate())


@cache
def _piper_voice(voice: str) -> Any:
    piper = import_extra("piper", "piper")
    if Path(voice).is_file():
        return piper.PiperVoice.load(voice)
    from huggingface_hub import hf_hub_download

    if voice.count("-") != 2:
        raise UserError(f'"{voice}" is not a piper voice.\n  Give an .onnx file, or a name such as en_US-john-medium.')
    stem = f"{voice[:2]}/{voice.replace('-', '/')}/{voice}"
    return piper.PiperVoice.load(
        *(hf_hub_download("rhasspy/piper-voices", stem + end) for end in (".onnx", ".onnx.json"))
    )


def piper(text: str, voice: str, rng: Random) -> np.ndarray:
    model = _piper_voice(voice)
    settings = import_extra("piper", "piper").SynthesisConfig(length_scale=rng.uniform(0.8, 1.15))
    chunks = [chunk.audio_float_array for chunk in model.synthesize(text, settings)]
    return _resample(np.concatenate([np.zeros(1), *chunks]), model.config.sample_rate)


@cache
def _sphinx_decoder() -> Any:
    from pocketsphinx import Decoder

    return Decoder(samprate=SAMPLE_RATE, loglevel="FATAL")


def sphinx(audio: np.ndarray) -> str:
    decoder = _sphinx_decoder()
    decoder.reinit_feat()  # or what it adapted to on earlier rows would change this one
    decoder.start_utt()
    decoder.process_raw((audio.clip(-1, 1) * 32767).astype(np.int16).tobytes(), full_utt=True)
    decoder.end_utt()
    return decoder.hyp().hypstr if decoder.hyp() else ""


@cache
def _whisper_pipeline(model: str) -> Any:
    from transformers import pipeline

    return pipeline("automatic-speech-recognition", model)


@quiet_transformers()
def whisper(audio: np.ndarray, model: str = "openai/whisper-tiny") -> str:
    settings = {"num_beams": 1, "max_new_tokens": 128} | ({} if model.endswith(".en") else {"language": "en"})
    return _whisper_pipeline(model)(audio, generate_kwargs=settings)["text"].strip()


SPEAKERS: dict[str, tuple[Speaker, tuple[str, ...]]] = {
    "espeak": (espeak, ("en-us", "en-us+f3", "en-us+m3", "en-us+f5")),
    "piper": (piper, ("en_US-ljspeech-medium", "en_US-john-medium")),
}
RECOGNISERS: dict[str, Recogniser] = {"sphinx": sphinx, "whisper": whisper}
