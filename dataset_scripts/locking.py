"""Keep two runs from writing one output. A lock ends with its process, however that ends."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from embrace_core.errors import UserError


class InUse(UserError):
    """Another run holds the lock."""


def cannot_write(output: Path, error: OSError) -> UserError:
    return UserError(f"cannot write {output}: {error.strerror}.\n  Choose a folder that you can write to.")


@contextmanager
def only_writer(output: Path, shown: Path | None = None, reentrant: bool = False) -> Iterator[None]:
    """An error names `shown`, or else the output. If `reentrant`, one thread may enter it more than once."""
    from filelock import FileLock, Timeout

    output = output.resolve()
    path = output.parent / f".{output.name[-100:]}.lock"
    lock = FileLock(path, is_singleton=reentrant)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InUse(f"another run is writing {output}.\n  Wait for it, stop it, or choose another output.") from None
    except OSError as error:
        raise cannot_write(shown or output, error) from None
    try:
        yield
    finally:
        if lock.lock_counter == 1:
            with suppress(OSError):  # Windows cannot remove an open file, and there filelock does it afterwards
                path.unlink()
        lock.release()
