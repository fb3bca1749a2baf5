"""Fetch pinned files: checked by SHA-256, cached, and retried."""

import hashlib
import os
import time
from dataclasses import dataclass
from pathlib import Path

from dataset_scripts.outputs import whole_file
from perturbation_aug.errors import UserError

ORIGIN = "https://raw.githubusercontent.com"
ATTEMPTS = 4


@dataclass(frozen=True)
class Repository:
    """A GitHub repository at one commit, with the checksum of every file that we read from it."""

    name: str
    commit: str
    checksums: dict[str, str]

    @property
    def url(self) -> str:
        return f"https://github.com/{self.name}/tree/{self.commit}"

    def fetch(self, path: str) -> Path:
        from huggingface_hub.constants import HF_HOME

        relative, checksum = f"{self.name}/{self.commit}/{path}", self.checksums[path]
        cached = Path(HF_HOME) / "embrace-bert" / relative
        if not (cached.is_file() and _digest(cached.read_bytes()) == checksum):
            location = f"{(os.environ.get('EMBRACE_BERT_MIRROR') or ORIGIN).rstrip('/')}/{relative}"
            content = _download(location) if location.startswith(("http://", "https://")) else _read(location)
            if _digest(content) != checksum:
                raise UserError(
                    f"{location} does not have the pinned SHA-256 checksum, so it was not used.\n"
                    "  Check EMBRACE_BERT_MIRROR and any proxy."
                )
            with whole_file(cached) as draft:
                draft.write_bytes(content)
        return cached


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _read(location: str) -> bytes:
    path = Path(location.removeprefix("file://"))
    if not path.is_file():
        raise UserError(
            f"{path} is not in the mirror.\n  Correct EMBRACE_BERT_MIRROR, or unset it to download from the source."
        )
    return path.read_bytes()


def _download(url: str) -> bytes:
    import requests

    for attempt in range(ATTEMPTS):
        time.sleep(0.25 * (2**attempt - 1))
        try:
            response = requests.get(url, timeout=30)
        except requests.RequestException as error:
            reason = (
                "the download was cut off"
                if isinstance(error, requests.exceptions.ChunkedEncodingError)
                else "no connection"
            )
            continue
        if response.ok:
            return response.content
        reason = f"HTTP {response.status_code}"
        if response.status_code < 500 and response.status_code != 429:
            break
    raise UserError(
        f"cannot download {url} ({reason}).\n"
        "  Check the network, or set EMBRACE_BERT_MIRROR to a folder or URL with a copy."
    )
