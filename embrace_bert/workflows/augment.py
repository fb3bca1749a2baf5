"""Noisy copies of a stream of rows."""

import logging
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from dataset_scripts.formats import output_format, write_rows
from dataset_scripts.overwriting import refuse_overwriting
from dataset_scripts.sources import Data, Source
from embrace_bert.progress import progress
from embrace_bert.training.recipe import check_pssat_settings
from embrace_bert.workflows.convert import without_columns
from embrace_bert.workflows.parallel import in_chunks
from embrace_core.errors import UserError
from embrace_core.rows import Json, Row
from perturbation_aug.noise.presets import POOL_SIZE, after_pssat
from perturbation_aug.transform import Augment

logger = logging.getLogger(__name__)


def _with_more_noise(reworded: list[Row], transform: Augment, num_proc: int) -> Iterator[Row]:
    """Each row keeps the `source` of its original, and `noise` names both steps."""
    plain = list(without_columns(reworded, ("source", "noise")))
    for before, after in zip(reworded, in_chunks(transform.rows, plain, 50, num_proc), strict=True):
        yield after | {"source": before["source"], "noise": f"{before['noise']}+{after['noise']}"}


def augment(
    data: Data,
    noise: str = "voice",
    *,
    copies: int = 1,
    seed: int = 0,
    num_proc: int = 1,
    checkpoint: str | None = None,
    filter: bool = True,
    encoder: str | None = None,
    language: str | None = None,
) -> Iterator[Row]:
    """Yield `copies` noisy rows for each row, without the originals. The result does not depend on `num_proc`.

    `checkpoint`, `filter` and `encoder` are for a noise that starts with "pssat", as "pssat+voice" does. That gives
    at most so many rows, and its filter trains a tagger on `encoder`.
    """
    if copies < 1 or num_proc < 1:
        raise UserError("--copies and --num-proc must be at least 1.")
    check_pssat_settings(noise, checkpoint, filter)
    source = Source.of(data)
    rows = iter(source)
    pool = list(islice(rows, POOL_SIZE))
    then, language = after_pssat(noise), language or source.language()
    transform = Augment(then or noise, pool=pool, language=language, copies=1 if then else copies, seed=seed)
    if then:
        from embrace_bert.workflows.pssat import pssat_rows
        from embrace_bert.workflows.train import train

        reworded = pssat_rows([*pool, *rows], checkpoint, filter, encoder, copies, seed, train)
        return iter(reworded) if then == "none" else _with_more_noise(reworded, transform, num_proc)
    counted = progress("Adding noise", (row for part in (pool, rows) for row in part))
    # A larger chunk outlives the garbage collector's young generations, which costs a fifth of the time.
    return in_chunks(transform.rows, counted, 50, num_proc)


def augment_to_file(data: Data, output: Path, **settings: Json) -> int:
    """Gives the number of rows written."""
    refuse_overwriting([Source.of(data), *map(settings.get, ("noise", "checkpoint", "encoder"))], [output])
    dropped = () if output_format(output).has_columns else ("source", "noise")
    if dropped:
        logger.warning("the format of %s has no columns for each row's source and noise, so they are left out.", output)
    return write_rows(without_columns(augment(data, **settings), dropped), output)
