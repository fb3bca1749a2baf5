"""Speech synthesisers and recognisers behind two signatures. Audio is mono float32 at 16 kHz."""

import io
import math
import shutil
import subprocess
import wave
from collections.abc import Callable
from functools import cache
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from embrace_core.errors import UserError, import_extra, loading
from embrace_core.rows import SAMPLE_RATE
from embrace_core.telemetry import turn_off_telemetry
from perturbation_aug.pretrained import model_folder, quiet_transformers

if TYPE_CHECKING:
    from piper import PiperVoice
    from pocketsphinx import Decoder
    from transformers import WhisperForConditionalGeneration, WhisperProcessor

Speaker = Callable[[str, str, Random], np.ndarray]
# It gives a transcript, or a list of them with the best first.
Recogniser = Callable[[np.ndarray], str | list[str]]

DEFAULT_WHISPER = "openai/whisper-tiny"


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
    # Versions 1.50 to 1.52 drop the last byte of their input.
    result = subprocess.run(command, input=f"{text}\n".encode(), capture_output=True, check=False)
    if result.returncode or not result.stdout:
        raise UserError(f'espeak-ng cannot speak with the voice "{voice}".\n  `espeak-ng --voices` lists its voices.')
    with wave.open(io.BytesIO(result.stdout)) as sound:
        return _resample(np.frombuffer(sound.readframes(sound.getnframes()), np.int16) / 32768, sound.getframerate())


@cache
def _piper_voice(voice: str) -> "PiperVoice":
    turn_off_telemetry()
    piper = import_extra("piper", "piper")
    if Path(voice).is_file():
        return piper.PiperVoice.load(voice)
    from huggingface_hub import hf_hub_download

    if voice.count("-") != 2:
        raise UserError(f'"{voice}" is not a piper voice.\n  Give an .onnx file, or a name such as en_US-john-medium.')
    stem = f"{voice[:2]}/{voice.replace('-', '/')}/{voice}"
    with loading(f"of the piper voice {voice}"):
        return piper.PiperVoice.load(
            *(hf_hub_download("rhasspy/piper-voices", stem + end) for end in (".onnx", ".onnx.json"))
        )


def piper(text: str, voice: str, rng: Random) -> np.ndarray:
    """Its own randomness cannot be seeded, so that is turned off."""
    model = _piper_voice(voice)
    settings = import_extra("piper", "piper").SynthesisConfig(
        length_scale=rng.uniform(0.8, 1.15), noise_scale=0, noise_w_scale=0
    )
    chunks = [chunk.audio_float_array for chunk in model.synthesize(text, settings)]
    return _resample(np.concatenate([np.zeros(1), *chunks]), model.config.sample_rate)


@cache
def _sphinx_decoder() -> "Decoder":
    return import_extra("pocketsphinx", "sphinx").Decoder(samprate=SAMPLE_RATE, loglevel="FATAL")


def sphinx(audio: np.ndarray) -> str:
    decoder = _sphinx_decoder()
    decoder.reinit_feat()  # or what it adapted to on earlier rows would change this one
    decoder.start_utt()
    decoder.process_raw((audio.clip(-1, 1) * 32767).astype(np.int16).tobytes(), full_utt=True)
    decoder.end_utt()
    return decoder.hyp().hypstr if decoder.hyp() else ""


@cache
def _whisper_model(name: str) -> tuple["WhisperProcessor", "WhisperForConditionalGeneration"]:
    folder = model_folder(name)
    if '"whisper"' not in (folder / "config.json").read_text("utf-8", "replace"):
        raise UserError(f"{name} is not a Whisper model.\n  Give one such as {DEFAULT_WHISPER}, or module:function.")
    from transformers import WhisperForConditionalGeneration, WhisperProcessor

    with loading(name):
        return WhisperProcessor.from_pretrained(folder), WhisperForConditionalGeneration.from_pretrained(folder)


@quiet_transformers()
def whisper(audio: np.ndarray, model: str = DEFAULT_WHISPER, language: str = "en", count: int = 1) -> list[str]:
    """The best `count` transcripts. Audio beyond Whisper's 30 seconds is heard piece by piece."""
    import torch
    from transformers import GenerationMixin

    processor, network = _whisper_model(model)
    settings = network.generation_config
    prompt = [settings.decoder_start_token_id, settings.no_timestamps_token_id]
    if getattr(settings, "is_multilingual", False):
        if f"<|{language}|>" not in settings.lang_to_id:
            raise UserError(f'{model} does not know the language "{language}".\n  Give the right --language.')
        prompt[1:1] = [settings.lang_to_id[f"<|{language}|>"], settings.task_to_id["transcribe"]]
    elif language != "en":
        raise UserError(f"{model} knows only English.\n  Give a model without .en in its name.")
    pieces = []
    for piece in np.array_split(audio, math.ceil(len(audio) / (30 * SAMPLE_RATE)) or 1):
        # Whisper's own `generate` gives the best transcript several times, in place of the runners-up.
        tokens = GenerationMixin.generate(
            network,
            processor(piece, sampling_rate=SAMPLE_RATE, return_tensors="pt").input_features,
            decoder_input_ids=torch.tensor([prompt]),
            num_beams=count,
            num_return_sequences=count,
            max_new_tokens=min(16 + 8 * len(piece) // SAMPLE_RATE, network.config.max_target_positions - len(prompt)),
        )
        pieces.append([text.strip() for text in processor.batch_decode(tokens, skip_special_tokens=True)])
    return list(dict.fromkeys(" ".join(texts).strip() for texts in zip(*pieces, strict=True)))
