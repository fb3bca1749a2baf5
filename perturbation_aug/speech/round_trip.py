"""Speak a row, recognise it, and carry its slots over to the transcript."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

import numpy as np

from perturbation_aug.bio import from_tags
from perturbation_aug.channel.alignment import align_words
from perturbation_aug.errors import UserError, unknown
from perturbation_aug.speech.engines import RECOGNISERS, SPEAKERS, Recogniser, Speaker, whisper
from perturbation_aug.utterance import Row, Slot, Utterance


def carry_slots(said: Utterance, transcript: str) -> Utterance:
    """Mark each slot on the heard words that took its place. A slot of which nothing was heard is left out."""
    tokens: list[str] = []
    tags: list[str] = []
    opened = set()
    aligned = align_words([word.text for word in said.words], transcript.split())
    for word, heard in zip(said.words, aligned, strict=True):
        for token in heard:
            tokens.append(token)
            if word.slot is None:
                tags.append("O")
            else:
                tags.append(("I-" if word.slot in opened else "B-") + said.slots[word.slot].name)
                opened.add(word.slot)
    marked = from_tags(tokens, tags, transcript)
    return Utterance(transcript, tuple(_without_marks(slot, marked.value(slot)) for slot in marked.slots))


def _without_marks(slot: Slot, value: str) -> Slot:
    """The punctuation of the sentence is no part of a slot."""
    bare = value.strip('.,;:!?"()“”¿¡ ') or value
    start = slot.start + value.index(bare)
    return Slot(slot.name, start, start + len(bare))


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
        return carry_slots(Utterance.from_row(row), transcript).into(row) | {"reference": row["text"], "voice": voice}
