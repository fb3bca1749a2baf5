"""The recogniser for a name and a language. It is loaded when the first clip comes, and then kept."""

from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from embrace_bert.hearing.converting import default_for
from embrace_core.errors import import_extra
from embrace_core.telemetry import turn_off_telemetry

if TYPE_CHECKING:
    from embrace_bert.hearing.recogniser import Recogniser

_loading = Lock()


def recogniser_for(name: str | Path | None, language: str) -> "Recogniser":
    with _loading:
        return _loaded(name or default_for(language), language)


@lru_cache(maxsize=2)
def _loaded(name: str | Path, language: str) -> "Recogniser":
    turn_off_telemetry()  # the voice detection runs on it
    import_extra("faster_whisper", "audio")
    from embrace_bert.hearing.recogniser import Recogniser

    return Recogniser(name, language)
