"""The versions of the test rows that a model is scored on."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from embrace_core.alignment import carry_slots
from embrace_core.languages import Language
from embrace_core.rows import Row
from embrace_core.utterance import Utterance
from perturbation_aug.noise.contract import Noise
from perturbation_aug.noise.presets import can_make, resolve
from perturbation_aug.noise.voice import Voice
from perturbation_aug.transform import generator, is_augmented

DEFAULT_NOISES = ("spoken", "fillers", "word-del", "mishear", "typing", "irrelevant", "modern", "voice")
MOST_CHARACTERS = 2000
VOICE_STRENGTHS = (10, 30, 50, 70)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Condition:
    """`noise` is "none", "real" or "simulated". `clean` holds the same rows as they were meant, where that is known."""

    name: str
    noise: str
    rows: list[Row]
    clean: list[Row] | None
    preset: str | None = None


def _as_meant(row: Row, language: Language) -> Row:
    kept = ("text", "label", "slots", "commands", "context")
    meant = cast(Row, {name: value for name, value in row.items() if name in kept})
    if "reference" not in row:
        return meant
    if row.get("slots"):
        return carry_slots(Utterance.from_row(row), row["reference"], language).into(meant)
    return meant | {"text": row["reference"]}


def _start_of(row: Row) -> Row:
    """A model reads only the start of a very long row, so only that is worth the time that noise takes."""
    if len(row["text"]) <= MOST_CHARACTERS:
        return row
    start = row | {"text": row["text"][:MOST_CHARACTERS]}
    if "slots" in row:
        start["slots"] = [slot for slot in row["slots"] if slot.get("end", 0) <= MOST_CHARACTERS]
    return start


def _given(name: str, rows: list[Row], otherwise: str, language: Language) -> Condition:
    if all(map(is_augmented, rows)):
        return Condition(name, "simulated", rows, None, str(rows[0]["noise"]))
    referenced = sum("reference" in row for row in rows)
    if 0 < referenced < len(rows):
        logger.warning(
            "%s: only %d of %d rows have a reference, so its word error rate is not measured.",
            name,
            referenced,
            len(rows),
        )
    noise = "real" if referenced or any("nbest" in row for row in rows) else otherwise
    known = referenced == len(rows) or noise == "none"
    return Condition(name, noise, rows, [_as_meant(row, language) for row in rows] if known else None)


def _noises(names: Sequence[str] | None, clean: list[Row], language: Language) -> Iterator[tuple[str, str, Noise]]:
    for name in [name for name in DEFAULT_NOISES if can_make(name, language)] if names is None else names:
        if name == "voice":
            for strength in VOICE_STRENGTHS:
                yield f"voice-{strength}", name, Voice(strength / 100, varied=False, language=language)
        elif name != "none":
            yield Path(name).stem, Path(name).name, resolve(name, map(Utterance.from_row, clean), language)


def conditions(
    rows: list[Row], noises: Sequence[str] | None, transcripts: Mapping[str, list[Row]], seed: int, language: Language
) -> Iterator[Condition]:
    """Simulated noise is added to what was meant, and not on top of a real transcript."""
    given = _given("as_given", rows, "none", language)
    clean = given.clean or [_as_meant(row, language) for row in rows]
    starts = list(map(_start_of, clean))
    simulated = list(_noises(noises, starts, language))
    if given.noise == "real" and given.clean:
        yield Condition("reference", "none", clean, clean)
    yield given
    yield from (_given(name, others, "real", language) for name, others in transcripts.items())
    for name, preset, noise in simulated:
        # Not the generator of training, whose noise would come back for a row at the same index.
        noisy = [
            noise(Utterance.from_row(row), generator(seed, f"test {index}", 0)).into(row)
            for index, row in enumerate(starts)
        ]
        yield Condition(name, "simulated", noisy, starts, preset)
