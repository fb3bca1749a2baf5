"""Speak a row, recognise it, and carry its slots over to the transcript."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

import numpy as np

from perturbation_aug.alignment import carry_slots
from perturbation_aug.errors import UserError, unknown
from perturbation_aug.rows import Row
from perturbation_aug.speech.engines import RECOGNISERS, SPEAKERS, Recogniser, Speaker, whisper
from perturbation_aug.utterance import Utterance


def _own_speaker(speak: Callable[[str], np.ndarray], text: str, voice: str, rng: Random) -> np.ndarray:
    return speak(text)


@dataclass(frozen=True)
class RoundTrip:
    """Voices take turns by row; the pace is drawn from the seed and the row's index."""

    speaker: Speaker
    recogniser: Recogniser
    voices: tuple[str, ...]
    seed: int = 0

    @classmethod
    def through(
        cls,
        speaker: str | Callable[[str], np.ndarray],
        recogniser: str | Recogniser,
        voices: Sequence[str] = (),
        seed: int = 0,
    ) -> "RoundTrip":
        if isinstance(recogniser, str):
            if recogniser not in RECOGNISERS and "/" not in recogniser:
                raise unknown("recogniser", recogniser, [*RECOGNISERS, "a Whisper model's Hub id", "module:function"])
            recogniser = RECOGNISERS.get(recogniser) or partial(whisper, model=recogniser)
        if not isinstance(speaker, str):
            if voices:
                raise UserError("your own speaker is given only the text, and no voice.\n  Leave out --voice.")
            return cls(partial(_own_speaker, speaker), recogniser, ("own",), seed)
        if speaker not in SPEAKERS:
            raise unknown("speaker", speaker, [*SPEAKERS, "module:function"])
        speak, default_voices = SPEAKERS[speaker]
        return cls(speak, recogniser, tuple(voices) or default_voices, seed)

    def __call__(self, row: Row, index: int) -> Row:
        voice = self.voices[index % len(self.voices)]
        transcript = ""
        if row["text"].strip():
            transcript = self.recogniser(self.speaker(row["text"], voice, Random(f"{self.seed}:{index}")))
        heard = carry_slots(Utterance.from_row(row), transcript).into(row)
        heard["reference"], heard["voice"] = row["text"], voice
        return heard
