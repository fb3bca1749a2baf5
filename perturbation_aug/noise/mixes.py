"""What training adds around a recogniser's noise, by name.

People also ramble, clip their sentences and mistype, and a tagger must not learn values by their place.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from embrace_core.languages import Language
from embrace_core.utterance import Utterance
from perturbation_aug.noise.chatter import Chatter
from perturbation_aug.noise.contract import Chain, Noise, OneOf
from perturbation_aug.noise.courtesies import Courtesies
from perturbation_aug.noise.drop_words import DropWords
from perturbation_aug.noise.presets import is_channel
from perturbation_aug.noise.swap_values import SwapValues
from perturbation_aug.noise.typos import Typos
from perturbation_aug.noise.voice import Voice
from perturbation_aug.noise.write import Write

# A mix is a series of stages, and each stage draws one part by weight. "chosen" is the noise that was asked for.
# The weights were tuned on held-out Snips transcripts and RADDLE's validation rows.
MIXES: dict[str, tuple[Mapping[str, float], ...]] = {
    "chosen-alone": ({"chosen": 1},),
    "intents": ({"none": 0.9, "courtesies": 0.1}, {"chosen": 0.9, "typing": 0.1}),
    "slots": (
        {"swap-values": 1},
        {"none": 0.68, "courtesies": 0.12, "irrelevant": 0.1, "word-del": 0.1},
        {"chosen": 0.6, "typing": 0.12, "written": 0.14, "none": 0.14},
    ),
}
_VOICES = ("voice", "voice-en")
_INSIDE_VOICE = {*_VOICES, "modern", "spoken", "written", "fillers", "word-del", "mishear"}
# Little of a slot is left to learn from in a badly garbled row, so most rows with slots get a milder voice.
_MILD_RATE = 0.3
_SLOT_VOICE_SHARES = (0.35, 0.25, 0.4)  # as chosen, the old kind at that rate, and the modern kind


def mix_for(noise: str, has_slots: bool) -> str:
    if noise not in _VOICES and not is_channel(noise):
        return "chosen-alone"
    return "slots" if has_slots else "intents"


def noises_in(mix: str, noise: str) -> set[str]:
    """The presets that a model has seen if it was trained on this mix around this noise."""
    names = {*noise.split("+"), *(part for stage in MIXES[mix] for part in stage)}
    if names.intersection(_VOICES):
        names |= _INSIDE_VOICE
    if any(map(is_channel, noise.split("+"))):
        names.add("spoken")
    return names - {"chosen", "none"}


def build_mix(
    mix: str, chosen: Noise, pool: Iterable[Utterance], listed: Mapping[str, Sequence[str]], language: Language
) -> Noise:
    """`pool` and `listed` give the slot values that may be swapped in."""
    if mix == "slots" and isinstance(chosen, Voice):
        chosen = OneOf(
            (chosen, replace(chosen, rate=_MILD_RATE, modern_share=0), replace(chosen, modern_share=1)),
            _SLOT_VOICE_SHARES,
        )
    parts: dict[str, Noise] = {
        "chosen": chosen,
        "none": Chain(()),
        "typing": Typos(0.25 if mix == "slots" else 0.2),
        "irrelevant": Chatter(language=language) if language.has_words else Chain(()),
        "courtesies": Courtesies(language=language),
        "written": Write(language=language),
        "word-del": DropWords(0.5, language=language),
        "swap-values": replace(SwapValues.from_pool(pool), listed=listed),
    }

    def one_of(stage: Mapping[str, float]) -> Noise:
        noises = tuple(parts[name] for name in stage)
        return noises[0] if len(noises) == 1 else OneOf(noises, tuple(stage.values()))

    return Chain(tuple(map(one_of, MIXES[mix])))
