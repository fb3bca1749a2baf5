"""The noises by name."""

import logging
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path

from embrace_core.errors import UserError, unknown
from embrace_core.languages import ENGLISH, Language
from embrace_core.utterance import Utterance
from perturbation_aug.channel.channel import Channel
from perturbation_aug.noise.chatter import Chatter
from perturbation_aug.noise.concatenate import Concatenate
from perturbation_aug.noise.contract import Chain, Noise
from perturbation_aug.noise.drop_words import DropWords
from perturbation_aug.noise.fillers import Fillers
from perturbation_aug.noise.fitted import Fitted
from perturbation_aug.noise.homophones import Homophones
from perturbation_aug.noise.insert_words import InsertWords
from perturbation_aug.noise.mishear import Mishear
from perturbation_aug.noise.modern import Modern
from perturbation_aug.noise.random_chars import RandomChars
from perturbation_aug.noise.speak import Speak
from perturbation_aug.noise.swap_values import SwapValues
from perturbation_aug.noise.synonyms import Synonyms
from perturbation_aug.noise.typos import Typos
from perturbation_aug.noise.voice import Voice
from perturbation_aug.noise.write import Write

POOL_SIZE = 5000

logger = logging.getLogger(__name__)

PRESETS: dict[str, Callable[[Language], Noise]] = {
    "none": lambda language: Chain(()),
    "voice": lambda language: Voice(language=language),
    "voice-en": lambda language: Voice(),
    "modern": lambda language: Modern(language=language),
    "typing": lambda language: Typos(),
    "spoken": lambda language: Speak(language=language),
    "written": lambda language: Write(language=language),
    "mishear": lambda language: Mishear(language=language),
    "fillers": lambda language: Fillers(language=language),
    "irrelevant": lambda language: Chatter(language=language),
    "char-random": lambda language: RandomChars(),
    "word-del": lambda language: DropWords(language=language),
    "syn-sub": lambda language: Synonyms(language=language),
    "word-insert": lambda language: InsertWords(language=language),
    "hom-sub": lambda language: Homophones(language=language),
}
POOLED: dict[str, Callable[[tuple[Utterance, ...]], Noise]] = {
    "concat": Concatenate,
    "swap-values": SwapValues.from_pool,
}

_NEED_WORDS = ("fillers", "irrelevant")
_NEED_LEXICON = ("mishear", "word-insert", "hom-sub", "channel")


def can_make(name: str, language: Language) -> bool:
    if name == "syn-sub":
        return language.code == "en"
    return language.has_lexicon if name in _NEED_LEXICON else language.has_words or name not in _NEED_WORDS


def _lacking(language: Language) -> str:
    if language.has_words:
        return f'the {language.words["name"]} lexicon comes with an extra (pip install ".[languages]" in a checkout)'
    return "this text is in another language than those for which there is a lexicon"


def _or_english(name: str, language: Language) -> Language:
    if can_make(name, language):
        return language
    reason = "its synonyms are English" if name == "syn-sub" else _lacking(language)
    logger.warning("the %s noise will write English words, as %s. Look at the result before using it.", name, reason)
    return ENGLISH


def is_channel(name: str) -> bool:
    """Whether a noise's name is the path of one channel."""
    return name not in PRESETS | POOLED and (Path(name).is_file() or (name.endswith(".json") and "+" not in name))


def after_pssat(name: object) -> str | None:
    """For "pssat+voice", the noise that follows the rewording: "voice". None for a name that does not start so."""
    first, _, rest = str(name).partition("+")
    return (rest or "none") if first == "pssat" else None


def imitates_recogniser(name: str) -> bool:
    parts = [name] if is_channel(name) else name.split("+")
    return any(part in ("voice", "voice-en", "modern", "mishear") or is_channel(part) for part in parts)


def resolve(name: str, pool: Iterable[Utterance] = (), language: Language = ENGLISH) -> Noise:
    """Give the noise for a preset's name, a channel's path, or several of these joined by "+".

    The first rows of `pool` serve the noises that draw on other rows.
    """
    sample = tuple(islice(pool, POOL_SIZE))
    if name in ("voice", "modern") and not language.has_lexicon:
        logger.warning(
            "%s. The %s noise will change spellings, case and punctuation, but not put in other words.",
            _lacking(language),
            name,
        )
    if name in PRESETS:
        return PRESETS[name](_or_english(name, language))
    if name in POOLED:
        return POOLED[name](sample)
    if is_channel(name):
        return Fitted(Channel.load(Path(name)), language=_or_english("channel", language))
    if name == "pssat":
        raise UserError(
            "PSSAT runs a model on whole batches, so it cannot be used here.\n"
            "  In `train` and `augment` put it first, as in pssat+voice. In `dataset.map` use perturbation_aug.Pssat."
        )
    if "+" in name:
        return Chain(tuple(resolve(part, sample, language) for part in name.split("+")))
    raise unknown("noise", name, [*PRESETS, *POOLED, "pssat", "CHANNEL.json"])
