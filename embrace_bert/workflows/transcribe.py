"""Real transcripts for a file of rows, in parallel and resumable."""

import hashlib
import json
import logging
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import cast

from dataset_scripts.formats import output_format, write_rows
from dataset_scripts.locking import only_writer
from dataset_scripts.overwriting import refuse_overwriting
from dataset_scripts.sources import Data, Source
from embrace_bert.inference.importing import import_callable
from embrace_bert.progress import progress
from embrace_bert.workflows.parallel import in_chunks
from embrace_core.alignment import word_error_rate
from embrace_core.errors import UserError
from embrace_core.languages import ENGLISH, UNKNOWN, language_of
from embrace_core.rows import Json, Row
from perturbation_aug.noise.presets import POOL_SIZE
from perturbation_aug.speech.round_trip import RoundTrip

logger = logging.getLogger(__name__)
_HEARD = ("text", "slots", "nbest", "reference", "voice")
_JOURNAL = "embrace-bert transcripts "


def _transcribe_chunk(trip: RoundTrip, rows: Sequence[Row], indices: range) -> list[Row]:
    return list(map(trip, rows, indices))


def _imported(engine: Json) -> Json:
    return import_callable(engine) if isinstance(engine, str) and ":" in engine else engine


def _resume(journal: Path, header: str) -> list[Row]:
    """The rows that an interrupted run of the same job finished. Its last line may be cut off."""
    lines = journal.read_text(encoding="utf-8", errors="replace").split("\n") if journal.exists() else [header]
    if not lines[0].startswith(_JOURNAL):
        raise UserError(
            f"{journal} is needed for resuming, but holds something else.\n  Move it, or choose another output."
        )
    if lines[0] != header:
        logger.warning("%s is from a run with other data or settings, so it is replaced. Starting anew.", journal)
        return []
    done: list[Row] = []
    try:
        for line in lines[1:-1]:
            done.append(json.loads(line))
    except ValueError:
        logger.warning("%s is damaged after row %d. The rest is transcribed again.", journal, len(done))
    return done


def _transcribed(rows: list[Row], trip: RoundTrip, num_proc: int, journal: Path, header: str) -> list[Row]:
    """What was heard of each row. Each goes into the journal as it comes."""
    done = _resume(journal, header)
    if done:
        logger.info("Resuming after row %d.", len(done))
    try:
        with journal.open("w", encoding="utf-8", buffering=1) as file:
            file.writelines(f"{line}\n" for line in (header, *map(json.dumps, done)))
            fresh = in_chunks(partial(_transcribe_chunk, trip), rows[len(done) :], 1, num_proc, len(done))
            for row in progress("Transcribing", fresh, len(rows) - len(done)):
                done.append(cast(Row, {name: row[name] for name in _HEARD if name in row}))
                file.write(json.dumps(done[-1]) + "\n")
    finally:
        if not done:
            journal.unlink(missing_ok=True)
    return done


def transcribe(
    data: Data,
    output: str | Path,
    *,
    speaker: str | Callable[[str], Json] = "espeak",
    recogniser: str | Callable[[Json], str | list[str]] | None = None,
    voices: Sequence[str] = (),
    num_proc: int = 1,
    seed: int = 0,
    language: str | None = None,
    nbest: int = 1,
) -> dict[str, float]:
    """Speak each row, recognise it, and write the transcripts with their `reference` and their slots carried over.

    Your own `speaker` maps a text to mono float samples at 16 kHz, and your own `recogniser` maps those to a text.
    Gives the number of `rows`, the `word_error_rate`, and the `lost_slots` of which nothing was heard.
    """
    source, output = Source.of(data), Path(output)
    refuse_overwriting([source, speaker, recogniser, voices], [output])
    if not output_format(output).has_columns:
        raise UserError(f"the format of {output} cannot hold each row's reference.\n  Write .jsonl, .csv or .parquet.")
    if num_proc < 1 or nbest < 1:
        raise UserError("--num-proc and --nbest must be at least 1.")
    engines = [getattr(engine, "__qualname__", engine) for engine in (speaker, recogniser)]
    rows = list(source)
    spoken = language_of(language or source.language(), (row["text"] for row in rows[:POOL_SIZE]))
    if spoken.code == UNKNOWN:
        logger.warning("the engines need to know the language, and take it for English. Name it with --language.")
        spoken = ENGLISH
    trip = RoundTrip.through(_imported(speaker), _imported(recogniser), voices, seed, spoken, nbest)
    header = _JOURNAL + hashlib.sha256(repr((rows, engines, trip.voices, seed, spoken, nbest)).encode()).hexdigest()
    journal = output.with_name(f"{output.name}.partial")
    with only_writer(output):
        done = _transcribed(rows, trip, num_proc, journal, header)
        write_rows((row | heard for row, heard in zip(rows, done, strict=True)), output)
        journal.unlink()
    return {
        "rows": len(done),
        "word_error_rate": word_error_rate(((row["reference"], row["text"]) for row in done), spoken),
        "lost_slots": sum(
            len(row.get("slots", ())) - len(heard.get("slots", ())) for row, heard in zip(rows, done, strict=True)
        ),
    }
