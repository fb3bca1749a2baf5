"""Work on a stream of rows, in several processes and in order."""

import multiprocessing
import os
import pickle
import shutil
import signal
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from pathlib import Path
from threading import Thread

from embrace_core.errors import UserError
from embrace_core.rows import Row

Work = Callable[[Sequence[Row], range], list[Row]]
Chunk = tuple[list[Row], range]

_work: Work


def _end_with_the_parent(scratch: str) -> None:
    """A parent that is killed cannot stop its workers."""
    if parent := multiprocessing.parent_process():
        parent.join()
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(1)


def _start_worker(work: Work, scratch: str) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports Ctrl-C
    Thread(target=_end_with_the_parent, args=(scratch,), daemon=True).start()


def _run_work(rows: Sequence[Row], indices: range, scratch: str) -> Path:
    """The rows go back in a file, as the pool waits for ever if a worker dies halfway through a long answer."""
    path = Path(scratch, str(indices.start))
    path.write_bytes(pickle.dumps(_work(rows, indices)))
    return path


def _rows_of(answer: Future[Path]) -> list[Row]:
    path = answer.result()
    rows: list[Row] = pickle.loads(path.read_bytes())
    path.unlink()
    return rows


def _chunks(rows: Iterable[Row], size: int, start: int) -> Iterator[Chunk]:
    remaining = iter(rows)
    while chunk := list(islice(remaining, size)):
        yield chunk, range(start, start + len(chunk))
        start += len(chunk)


def _in_workers(work: Work, chunks: Iterable[Chunk], processes: int, scratch: str) -> Iterator[Row]:
    # Not fork: forking after torch has run on several threads hangs.
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _start_worker, (work, scratch))
    try:
        pending: deque[Future[Path]] = deque()
        for chunk in chunks:
            pending.append(pool.submit(_run_work, *chunk, scratch))
            if len(pending) > 2 * processes:
                yield from _rows_of(pending.popleft())
        while pending:
            yield from _rows_of(pending.popleft())
    except BrokenProcessPool:
        raise UserError(
            "a worker process died, perhaps killed for its memory, so the output was not written.\n"
            '  Try a lower --num-proc. A script needs its work under `if __name__ == "__main__":`.'
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def in_chunks(work: Work, rows: Iterable[Row], size: int, processes: int, first_index: int = 0) -> Iterator[Row]:
    """Yield the work's rows in order, reading only a few chunks ahead."""
    chunks = _chunks(rows, size, first_index)
    if processes == 1:
        for chunk in chunks:
            yield from work(*chunk)
    else:
        with tempfile.TemporaryDirectory() as scratch:
            yield from _in_workers(work, chunks, processes, scratch)
