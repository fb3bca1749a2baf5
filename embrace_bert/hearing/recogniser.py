"""Whisper, on the stretch of a clip that has a voice in it."""

import re
from pathlib import Path
from typing import NamedTuple

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.vad import VadOptions, get_speech_timestamps, get_vad_model
from tokenizers import Tokenizer

from dataset_scripts.clips import LONGEST, Clip
from embrace_bert.hearing.converting import converted
from embrace_bert.hearing.sound import samples_of
from embrace_core.errors import UserError, loading
from embrace_core.rows import SAMPLE_RATE

BEAM = 4
# A search ends once so many beams of hypotheses have. With 1, those that skip words end it before the best does.
PATIENCE = 3
# Whisper learnt on windows of 30 seconds, and encoding them is most of its time. With this many seconds of silence
# after the voice it still knows where to stop. Tuned on the barista dev clips.
PADDING = 5
STEP = 320  # samples for each position of the encoder
MOST_TOKENS = 448  # of a prompt and a transcript together, each of which may have half
TOKENS_PER_SECOND, SPARE_TOKENS = 5, 12  # more than most people say
OPENING_WORDS = 3
# At its likeliest moment, dev noise is a voice with a probability of 0.85 at most, and a lone word with 0.93 or more.
SURELY_A_VOICE, DETECTION_STEP = 0.9, 512
_SAID_AGAIN = re.compile(r"^(\S+ .+?[.?!])( \1)+$")


class Speech(NamedTuple):
    voice: np.ndarray
    encoded: ctranslate2.StorageView


def _voice_in(samples: np.ndarray) -> np.ndarray:
    """From the first word to the last. It is empty for silence and noise, in which Whisper would hear its prompt."""
    found = get_speech_timestamps(samples, VadOptions()) if samples.any() else []
    if not found:
        return samples[:0]
    voice = samples[found[0]["start"] : found[-1]["end"]]
    probabilities = get_vad_model()(np.pad(voice, (0, -len(voice) % DETECTION_STEP)))
    return voice if probabilities.max() >= SURELY_A_VOICE else voice[:0]


def _begins_again(text: str) -> bool:
    words = "".join(char for char in text.casefold() if char.isalnum() or char == " ").split()
    length = min(OPENING_WORDS, len(words) // 2)
    return length > 0 and any(words[at : at + length] == words[:length] for at in range(length, len(words)))


class Recogniser:
    """Safe from several threads."""

    def __init__(self, name: str | Path, language: str) -> None:
        folder = converted(name)
        with loading(name):
            self._model = ctranslate2.models.Whisper(str(folder), compute_type="int8")
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._features = FeatureExtractor(feature_size=self._model.n_mels)
        number_of, is_multilingual = self._tokenizer.token_to_id, self._model.is_multilingual
        if (is_multilingual and number_of(f"<|{language}|>") is None) or (not is_multilingual and language != "en"):
            fix = "Give one that does." if is_multilingual else 'Give one whose name does not end in ".en".'
            raise UserError(f'{name} does not know the model\'s language, "{language}".\n  {fix}')
        task = [f"<|{language}|>", "<|transcribe|>"] if is_multilingual else []
        self._start = list(map(number_of, ("<|startoftranscript|>", *task, "<|notimestamps|>")))
        self._before = number_of("<|startofprev|>")

    def count(self, text: str) -> int:
        return len(self._tokens(text))

    def speech_in(self, clip: Clip) -> Speech | None:
        """None where nobody speaks."""
        voice = _voice_in(samples_of(clip))
        return Speech(voice, self._encoded(voice, len(voice) + PADDING * SAMPLE_RATE)) if voice.size else None

    def hypotheses(self, speech: Speech, prompt: str) -> list[str]:
        """The best first."""
        most = SPARE_TOKENS + TOKENS_PER_SECOND * len(speech.voice) // SAMPLE_RATE
        found = self._decoded(speech.encoded, prompt, most)
        if _begins_again(found[0]) or self.count(found[0]) >= most:  # as Whisper may in a short window
            most *= 2
            found = self._decoded(self._encoded(speech.voice, LONGEST * SAMPLE_RATE), prompt, most)
        best, *others = found if self.count(found[0]) < most else [""]  # nobody says so much in that time
        return [
            best,
            *(text for text in others if _begins_again(text) <= _begins_again(best) and self.count(text) < most),
        ]

    def _tokens(self, text: str) -> list[int]:
        return self._tokenizer.encode(f" {text}", add_special_tokens=False).ids

    def _encoded(self, samples: np.ndarray, length: int) -> ctranslate2.StorageView:
        length = min(length + -length % STEP, LONGEST * SAMPLE_RATE)
        features = self._features(np.pad(samples, (0, length - len(samples))), padding=0)
        return self._model.encode(ctranslate2.StorageView.from_array(np.ascontiguousarray(features[None])))

    def _decoded(self, encoded: ctranslate2.StorageView, prompt: str, most: int) -> list[str]:
        opening = [self._before, *self._tokens(prompt)[1 - MOST_TOKENS // 2 :]] if prompt else []
        opening += self._start
        length = min(max(2 * most, len(opening) + most), MOST_TOKENS)  # CTranslate2 generates at most half of it
        (found,) = self._model.generate(
            encoded, [opening], beam_size=BEAM, patience=PATIENCE, num_hypotheses=BEAM, max_length=length
        )
        texts = (self._tokenizer.decode(each).strip() for each in found.sequences_ids)
        return list(dict.fromkeys(_SAID_AGAIN.sub(r"\1", text) for text in texts))
