"""A recogniser that goes by a tone's pitch, so that a test knows what will be heard. The decoding is the real one."""

import io

import av
import numpy as np

from embrace_bert.hearing.sound import samples_of
from embrace_bert.inference import predictor

HEARD = {
    300: ["turn on the lamp"],
    400: ["turn on the gizmo", "turn on the fan"],
    500: ["turn on the blind"],
    600: ["the left one"],
    700: ["Call mom."],
}
FORMATS = {"wav": "pcm_s16le", "flac": "flac", "mp3": "libmp3lame", "ogg": "libopus", "webm": "libopus", "ipod": "aac"}


def tone(pitch, rate=16_000, seconds=1):
    return (0.5 * np.sin(2 * np.pi * pitch * np.arange(int(rate * seconds)) / rate)).astype(np.float32)


def pitch_of(samples):
    return int(round(np.abs(np.fft.rfft(samples)).argmax() * 16_000 / len(samples), -2))


def as_file(pitch, container="wav", rate=16_000, layout="mono", codec=None, seconds=1, **tags):
    file = io.BytesIO()
    with av.open(file, "w", container) as output:
        output.metadata.update(tags)
        stream = output.add_stream(codec or FORMATS[container], rate, layout=layout)
        frame = av.AudioFrame.from_ndarray(tone(pitch, rate, seconds)[None], "flt", "mono")
        frame.sample_rate = rate
        output.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


class ToneRecogniser:
    def __init__(self):
        self.prompts = []

    def count(self, text):
        return len(text.split())

    def speech_in(self, clip):
        return HEARD.get(pitch_of(samples_of(clip)))

    def hypotheses(self, speech, prompt):
        self.prompts.append(prompt)
        return speech


def install(set_attribute=setattr):
    recogniser = ToneRecogniser()
    set_attribute(predictor, "recogniser_for", lambda name, language: recogniser)
    return recogniser
