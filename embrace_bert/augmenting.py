"""Noisy copies of a stream of rows, and PSSAT with its filter."""

import logging
import multiprocessing
import signal
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path
from typing import Any

from dataset_scripts.sources import Data, Source
from embrace_bert.progress import progress
from embrace_bert.training.recipe import DEFAULT_ENCODER, check_pssat_settings
from perturbation_aug.errors import UserError
from perturbation_aug.noise.presets import POOL_SIZE
from perturbation_aug.pssat.consistency import ConsistencyFilter
from perturbation_aug.pssat.transform import Pssat
from perturbation_aug.transform import Augment
from perturbation_aug.utterance import Row

Work = Callable[[Sequence[Row], range], list[Row]]

logger = logging.getLogger(__name__)
_work: Work


def _start_worker(work: Work) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports Ctrl-C


def _run_work(rows: Sequence[Row], indices: range) -> list[Row]:
    return _work(rows, indices)


def in_chunks(work: Work, rows: Iterable[Row], size: int, processes: int, first_index: int = 0) -> Iterator[Row]:
    """Yield the work's rows in order, reading only a few chunks ahead."""

    def chunks() -> Iterator[tuple[list[Row], range]]:
        remaining, start = iter(rows), first_index
        while chunk := list(islice(remaining, size)):
            yield chunk, range(start, start + len(chunk))
            start += len(chunk)

    if processes == 1:
        for chunk in chunks():
            yield from work(*chunk)
        return
    # Not fork: forking after torch has run on several threads hangs.
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _start_worker, (work,))
    try:
        pending: deque[Any] = deque()
        for chunk in chunks():
            pending.append(pool.submit(_run_work, *chunk))
            if len(pending) > 2 * processes:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def augment(
    data: Data,
    noise: str = "voice",
    *,
    copies: int = 1,
    seed: int = 0,
    num_proc: int = 1,
    checkpoint: str | None = None,
    filter: bool = True,
    encoder: str = DEFAULT_ENCODER,
) -> Iterator[Row]:
    """Yield `copies` noisy rows for each row, without the originals. The result does not depend on `num_proc`.

    The last three settings are for `noise="pssat"`, which gives at most that many rows. Its filter trains a
    tagger on `encoder`.
    """
    if copies < 1 or num_proc < 1:
        raise UserError("--copies and --num-proc must be at least 1.")
    check_pssat_settings(noise, checkpoint, filter)
    source = Source.of(data)
    if noise == "pssat":
        return iter(pssat_rows(list(source), checkpoint, filter, encoder, copies, seed))
    rows = iter(source)
    pool = list(islice(rows, POOL_SIZE))
    transform = Augment(noise, pool=pool, copies=copies, seed=seed)
    counted = progress("Adding noise", (row for part in (pool, rows) for row in part))
    # A larger chunk outlives the garbage collector's young generations, which costs a fifth of the time.
    return in_chunks(transform.rows, counted, 50, num_proc)


def pssat_rows(
    rows: list[Row], checkpoint: str | None, filter: bool, encoder: str, copies: int, seed: int
) -> list[Row]:
    """Generate, then keep what a tagger trained on the originals and the candidates agrees with."""
    transform = Pssat(checkpoint, copies=copies, seed=seed)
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
        _tagger(rows, candidates, encoder, seed) if filter and annotated and candidates else None, rows
    )
    kept = [row for row in candidates if keep(row)]
    dropped = "".join(
        f"\n  {count} dropped: {reason}" for reason, count in keep.outcomes.most_common() if reason != "kept"
    )
    logger.info("Kept %d of %d.%s", len(kept), len(candidates), dropped)
    return kept


def _tagger(rows: list[Row], candidates: list[Row], encoder: str, seed: int) -> Callable[[str], Row]:
    from embrace_bert.serving.loading import load
    from embrace_bert.training.job import train

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "tagger"
        train(rows + candidates, folder, noise="none", encoder=encoder, seed=seed, validate=False)
        return {row["text"]: row for row in load(folder).answer(candidates)}.__getitem__
