"""The noises by name."""

import logging
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path

from perturbation_aug.channel.channel import Channel
from perturbation_aug.errors import unknown
from perturbation_aug.languages import ENGLISH, Language
from perturbation_aug.noise.chatter import Chatter
from perturbation_aug.noise.concatenate import Concatenate
from perturbation_aug.noise.contract import Chain, Noise
from perturbation_aug.noise.drop_words import DropWords
from perturbation_aug.noise.fillers import Fillers
from perturbation_aug.noise.fitted import Fitted
from perturbation_aug.noise.homophones import Homophones
from perturbation_aug.noise.insert_words import InsertWords
from perturbation_aug.noise.mishear import Mishear
from perturbation_aug.noise.random_chars import RandomChars
from perturbation_aug.noise.speak import Speak
from perturbation_aug.noise.swap_values import SwapValues
from perturbation_aug.noise.synonyms import Synonyms
from perturbation_aug.noise.typos import Typos
from perturbation_aug.noise.voice import Voice
from perturbation_aug.utterance import Utterance

POOL_SIZE = 5000

logger = logging.getLogger(__name__)

PRESETS: dict[str, Noise] = {
    "none": Chain(()),
    "voice": Voice(),
    "voice-en": Voice(),
    "typing": Typos(),
    "spoken": Speak(),
    "mishear": Mishear(),
    "fillers": Fillers(),
    "irrelevant": Chatter(),
    "char-random": RandomChars(),
    "word-del": DropWords(),
    "syn-sub": Synonyms(),
    "word-insert": InsertWords(),
    "hom-sub": Homophones(),
}
POOLED: dict[str, Callable[[tuple[Utterance, ...]], Noise]] = {
    "concat": Concatenate,
    "swap-values": SwapValues.from_pool,
}

_ENGLISH = ("spoken", "mishear", "fillers", "irrelevant", "syn-sub", "word-insert", "hom-sub")


def warn_unless_english(language: Language, reason: str) -> None:
    if language is not ENGLISH:
        logger.warning("%s, and this text seems to be in another language. Look at the result before using it.", reason)


def is_channel(name: str) -> bool:
    """Whether a noise's name is the path of one channel."""
    return name not in PRESETS | POOLED and (Path(name).is_file() or (name.endswith(".json") and "+" not in name))


def resolve(name: str, pool: Iterable[Utterance] = (), language: Language = ENGLISH) -> Noise:
    """Give the noise for a preset's name, a channel's path, or several of these joined by "+".

    The first rows of `pool` serve the noises that draw on other rows.
    """
    sample = tuple(islice(pool, POOL_SIZE))
    if name == "voice" and not language.has_lexicon:
        logger.warning(
            "the voice noise knows English, and this text seems to be in another language. "
            "It will only lower the case, drop punctuation and change single letters. If it is English, use voice-en."
        )
        return Chain((Speak(language=language), Typos(0.15)))
    if name in PRESETS:
        if name in _ENGLISH:
            warn_unless_english(language, f"the {name} noise writes English words")
        return PRESETS[name]
    if name in POOLED:
        return POOLED[name](sample)
    if is_channel(name):
        warn_unless_english(language, "a channel mishears unseen words as English")
        return Fitted(Channel.load(Path(name)))
    if "+" in name:
        return Chain(tuple(resolve(part, sample, language) for part in name.split("+")))
    raise unknown("noise", name, [*PRESETS, *POOLED, "pssat", "CHANNEL.json"])
