"""Speak a row, recognise it, and carry its slots over to the transcript."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

import numpy as np

from embrace_core.alignment import carry_slots
from embrace_core.errors import UserError
from embrace_core.languages import ENGLISH, Language
from embrace_core.rows import Row
from embrace_core.utterance import Utterance
from perturbation_aug.speech.choosing import recogniser_for, speaker_named
from perturbation_aug.speech.engines import Recogniser, Speaker


def _own_speaker(speak: Callable[[str], np.ndarray], text: str, voice: str, rng: Random) -> np.ndarray:
    return speak(text)


@dataclass(frozen=True)
class RoundTrip:
    """Voices take turns by row; the pace is drawn from the seed and the row's index."""

    speaker: Speaker
    recogniser: Recogniser
    voices: tuple[str, ...]
    seed: int = 0
    language: Language = ENGLISH

    @classmethod
    def through(
        cls,
        speaker: str | Callable[[str], np.ndarray],
        recogniser: str | Recogniser | None,
        voices: Sequence[str] = (),
        seed: int = 0,
        language: Language = ENGLISH,
        nbest: int = 1,
    ) -> "RoundTrip":
        recogniser = recogniser_for(recogniser, language, nbest)
        if not isinstance(speaker, str):
            if voices:
                raise UserError("your own speaker is given only the text, and no voice.\n  Leave out --voice.")
            return cls(partial(_own_speaker, speaker), recogniser, ("own",), seed, language)
        speak, voices_for = speaker_named(speaker)
        if not (chosen := tuple(voices or voices_for(language))):
            raise UserError(
                f'no {speaker} voice is known for the language "{language.code}".\n  Name one with --voice.'
            )
        return cls(speak, recogniser, chosen, seed, language)

    def __call__(self, row: Row, index: int) -> Row:
        voice = self.voices[index % len(self.voices)]
        found: str | list[str] = ""
        if row["text"].strip():
            found = self.recogniser(self.speaker(row["text"], voice, Random(f"{self.seed}:{index}")))
        transcripts = [found] if isinstance(found, str) else found or [""]
        heard = carry_slots(Utterance.from_row(row), transcripts[0], self.language).into(row)
        heard["reference"], heard["voice"] = row["text"], voice
        if len(transcripts) > 1:
            heard["nbest"] = transcripts
        return heard
