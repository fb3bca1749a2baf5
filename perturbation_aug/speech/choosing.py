"""The speakers and recognisers that have a name. A new one is a function in `engines.py`, and a line here."""

import logging
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from embrace_core.errors import UserError, unknown
from embrace_core.languages import Language
from perturbation_aug.speech import engines
from perturbation_aug.speech.engines import Recogniser, Speaker

logger = logging.getLogger(__name__)


class NamedSpeaker(NamedTuple):
    speak: Speaker
    voices_for: Callable[[Language], list[str]]


class NamedRecogniser(NamedTuple):
    """`set_up` takes the language and the number of hypotheses. `suits` says when it may be the default."""

    set_up: Callable[[Language, int], Recogniser]
    gives_nbest: bool = False
    suits: Callable[[Language], bool] = lambda language: True


def _espeak_voices(language: Language) -> list[str]:
    return [("en-us" if language.code == "en" else language.code) + kind for kind in ("", "+f3", "+m3", "+f5")]


def _sphinx(language: Language, nbest: int) -> Recogniser:
    if language.code != "en":
        logger.warning("sphinx listens for English, and this text is in another language. Use --recogniser whisper.")
    return engines.sphinx


def _whisper(model: str) -> NamedRecogniser:
    def set_up(language: Language, nbest: int) -> Recogniser:
        return partial(engines.whisper, model=model, language=language.code, count=nbest)

    return NamedRecogniser(set_up, gives_nbest=True)


SPEAKERS = {
    "espeak": NamedSpeaker(engines.espeak, _espeak_voices),
    "piper": NamedSpeaker(engines.piper, lambda language: language.words["piper_voices"]),
}
# The default is the first that can do the job.
RECOGNISERS = {
    "sphinx": NamedRecogniser(
        _sphinx, suits=lambda language: language.code == "en" and bool(find_spec("pocketsphinx"))
    ),
    "whisper": _whisper(engines.DEFAULT_WHISPER),
}


def speaker_named(name: str) -> NamedSpeaker:
    if name not in SPEAKERS:
        raise unknown("speaker", name, [*SPEAKERS, "module:function"])
    return SPEAKERS[name]


def _recogniser_named(name: str) -> NamedRecogniser:
    if name in RECOGNISERS:
        return RECOGNISERS[name]
    if "/" in name or Path(name).exists():
        return _whisper(name)
    raise unknown("recogniser", name, [*RECOGNISERS, "a Whisper model's folder or Hub id", "module:function"])


def recogniser_for(given: str | Recogniser | None, language: Language, nbest: int) -> Recogniser:
    if not given:
        chosen = next(
            each for each in RECOGNISERS.values() if each.suits(language) and (each.gives_nbest or nbest == 1)
        )
    else:
        chosen = _recogniser_named(given) if isinstance(given, str) else NamedRecogniser(lambda *settings: given)
    if nbest > 1 and not chosen.gives_nbest:
        raise UserError("--nbest is for Whisper.\n  Use --recogniser whisper, or let your own function give a list.")
    return chosen.set_up(language, nbest)
