"""The JSON files of an export, in a zip or in a folder."""

import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path

from dataset_scripts.formats.json_rows import parse
from embrace_core.errors import UserError
from embrace_core.rows import Json

MOST_BYTES = 200_000_000
MOST_FILES = 50_000


class Archive(Mapping[str, Json]):
    """From each file's path inside it to its content, which is parsed when asked for."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if path.is_dir():
            self._files: Mapping[str, Path | zipfile.ZipInfo] = {
                file.relative_to(path).as_posix(): file for file in sorted(path.rglob("*.json")) if file.is_file()
            }
            self.names = list(self._files)
            return
        try:
            self._zip = zipfile.ZipFile(path)
        except zipfile.BadZipFile:
            raise UserError(f"{path} is not a whole zip file.\n  Export or download it again.") from None
        # A member gives no more than the size that it declares, so this bounds what is read.
        members = self._zip.infolist()
        if len(members) > MOST_FILES or sum(member.file_size for member in members) > MOST_BYTES:
            raise UserError(
                f"{path} unpacks to more than {MOST_BYTES:,} bytes or {MOST_FILES:,} files.\n  Export a smaller part."
            )
        named = sorted((member.filename.replace("\\", "/"), member.header_offset, member) for member in members)
        self._files = {name: member for name, _, member in named if not member.is_dir() and "__MACOSX" not in name}
        self.names = list(self._files)  # of every kind of file

    def place(self, name: str) -> str:
        return f"{self.path}, {name}"

    def __iter__(self) -> Iterator[str]:
        return (name for name in self._files if name.endswith(".json"))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __contains__(self, name: object) -> bool:
        return name in self._files

    def __getitem__(self, name: str) -> Json:
        return parse(self.text(name), self.place(name))

    def text(self, name: str) -> str:
        file = self._files[name]
        try:
            with file.open("rb") if isinstance(file, Path) else self._zip.open(file) as stream:
                return stream.read(MOST_BYTES).decode("utf-8-sig")
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError) as error:
            raise UserError(
                f"{self.place(name)} cannot be read ({error}).\n  Export it again, with no password."
            ) from None
