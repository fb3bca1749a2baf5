"""Write a file or a folder whole or not at all, and never over something that is not ours."""

import glob
import json
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from dataset_scripts.locking import InUse, cannot_write, only_writer
from embrace_core.errors import UserError

MANIFEST = ".embrace-bert.json"


def our_files(folder: Path) -> set[Path]:
    """The files that `whole_folder` put there."""
    try:
        return {folder / name for name in json.loads((folder / MANIFEST).read_text(encoding="utf-8"))["files"]}
    except (OSError, ValueError, KeyError):
        return set()


def _clear_abandoned(output: Path) -> None:
    """Remove the scratch folders of killed runs. One killed between its two renames has the earlier output in it."""
    for scratch in output.parent.glob(f".{glob.escape(output.name[:50])}.{'[0-9a-f]' * 8}.scratch"):
        with suppress(InUse), only_writer(scratch, output):
            if (scratch / "old" / output.name).is_dir() and not output.exists():
                (scratch / "old" / output.name).rename(output)
            shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def _scratch(output: Path) -> Iterator[Path]:
    """A folder on the output's file system, so that a rename puts the result in place.

    It is not one of `tempfile`'s, because on Windows their owner-only permissions would stay with the result.
    """
    scratch = output.parent / f".{output.name[:50]}.{secrets.token_hex(4)}.scratch"
    with ExitStack() as stack:
        try:
            output.parent.mkdir(parents=True, exist_ok=True)
            _clear_abandoned(output)
            stack.enter_context(only_writer(scratch, output))
            scratch.mkdir()
        except OSError as error:
            raise cannot_write(output, error) from None
        stack.callback(shutil.rmtree, scratch, ignore_errors=True)
        yield scratch


def check_file(output: Path) -> None:
    """Fail now, and not after the work, where `output` cannot be written."""
    if output.exists() and not output.is_file():
        raise UserError(f"{output} is not a plain file.\n  Give the name of a file to write.")
    with _scratch(output.resolve()):
        pass


@contextmanager
def whole_file(output: Path) -> Iterator[Path]:
    check_file(output)
    output = output.resolve()
    with _scratch(output) as scratch:
        yield scratch / output.name
        if output.exists():
            shutil.copymode(output, scratch / output.name)
        os.replace(scratch / output.name, output)


def check_folder(output: Path, kind: str) -> None:
    """Fail now where `output` cannot be written, or holds anything but an earlier output of this kind."""
    if os.path.ismount(output):
        raise UserError(f"{output} is a mount point, which cannot be replaced whole.\n  Name a folder inside it.")
    if output.exists() and not (output.is_dir() and not any(output.iterdir())):
        try:
            ours = json.loads((output / MANIFEST).read_text(encoding="utf-8"))["kind"] == kind
        except (OSError, ValueError, KeyError):
            ours = False
        if not ours:
            raise UserError(
                f"{output} exists, and is not a {kind} that embrace-bert wrote.\n  Choose a new or empty folder."
            )
    with _scratch(output.resolve()):
        pass


@contextmanager
def whole_folder(output: Path, kind: str) -> Iterator[Path]:
    """Yield an empty folder that then takes the place of `output`. Files that the user added there are kept."""
    check_folder(output, kind)
    output = output.resolve()
    with _scratch(output) as scratch:
        new, old = scratch / "new", scratch / "old" / output.name
        new.mkdir()
        old.parent.mkdir()
        yield new
        files = sorted(path.relative_to(new).as_posix() for path in new.rglob("*") if path.is_file())
        for name in files:  # safetensors are written for the owner alone
            (new / name).chmod(new.stat().st_mode & 0o666)
        (new / MANIFEST).write_text(json.dumps({"kind": kind, "files": files}, indent=1), encoding="utf-8")
        if not output.exists():
            new.rename(output)
            return
        check_folder(output, kind)
        ours = our_files(output) | {output / MANIFEST}
        for path in output.rglob("*"):
            if path not in ours and (path.is_symlink() or path.is_file()):
                kept = new / path.relative_to(output)
                kept.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(path, kept.with_name(f"{kept.name}.old") if kept.exists() else kept, follow_symlinks=False)
        inside = Path.cwd() == output
        try:
            output.rename(old)
            new.rename(output)
        finally:
            if not output.exists():
                old.rename(output)
        if inside:
            os.chdir(output)
