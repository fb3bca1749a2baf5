"""PSSAT from rows to rows: generate, then filter."""

import logging
import tempfile
from collections.abc import Callable
from pathlib import Path
from random import Random

from embrace_bert.inference.loading import load
from embrace_bert.progress import progress
from embrace_bert.understanding.prediction import Prediction
from embrace_bert.workflows.parallel import in_chunks
from embrace_core.rows import Row
from perturbation_aug.pssat.consistency import ConsistencyFilter
from perturbation_aug.pssat.transform import Pssat

logger = logging.getLogger(__name__)


def pssat_rows(
    rows: list[Row],
    checkpoint: str | None,
    filter: bool,
    encoder: str | None,
    copies: int,
    seed: int,
    train: Callable[..., object],
) -> list[Row]:
    """Generate, then keep what a tagger agrees with. `train` trains that."""
    transform = Pssat(checkpoint, pool=Random(seed).sample(rows, len(rows)), copies=copies, seed=seed)
    candidates = list(in_chunks(transform.rows, progress("Generating", rows), 256, 1))
    logger.info(
        "PSSAT made %d new rows, from %d of the %d.",
        len(candidates),
        len({row["source"] for row in candidates}),
        len(rows),
    )
    annotated = any("label" in row or row.get("slots") for row in rows)
    if filter and not annotated:
        logger.warning("the rows have neither labels nor slots, so the consistency filter has nothing to check.")
    keep = ConsistencyFilter(
        _tagger(rows, candidates, encoder, seed, train) if filter and annotated and candidates else None, rows
    )
    kept = [row for row in candidates if keep(row)]
    dropped = "".join(
        f"\n  {count} dropped: {reason}" for reason, count in keep.outcomes.most_common() if reason != "kept"
    )
    logger.info("Kept %d of %d.%s", len(kept), len(candidates), dropped)
    return kept


def _tagger(
    rows: list[Row], candidates: list[Row], encoder: str | None, seed: int, train: Callable[..., object]
) -> Callable[[str], Prediction]:
    """The paper's tagger learns the candidates too. One with intents would learn each by heart, and agree with all."""
    lessons = rows if any("label" in row for row in rows) else rows + candidates
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "tagger"
        train(lessons, folder, noise="none", encoder=encoder, seed=seed, validate=False)
        return {row["text"]: row for row in load(folder).answer(candidates)}.__getitem__
