"""Fetch pinned files: checked by SHA-256, cached, and retried."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from dataset_scripts.outputs import whole_file
from embrace_core.errors import UserError, network_failure

ORIGIN = "https://raw.githubusercontent.com"
RETRIES = 3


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
    """Not `requests.get`, which reads the body after the retries, so that a cut-off one would not be retried."""
    import requests
    import urllib3

    settings = requests.Session().merge_environment_settings(url, {}, None, None, None)
    proxy = requests.utils.select_proxy(url, settings["proxies"])
    authorities = settings["verify"] if isinstance(settings["verify"], str) else requests.utils.DEFAULT_CA_BUNDLE_PATH
    pool = urllib3.ProxyManager(proxy, ca_certs=authorities) if proxy else urllib3.PoolManager(ca_certs=authorities)
    retry = urllib3.Retry(
        RETRIES, backoff_factor=0.25, status_forcelist=(429, 500, 502, 503, 504), raise_on_status=False
    )
    try:
        response = pool.request("GET", url, retries=retry, timeout=30)
        if response.status == 200:
            return response.data
        reason = f"HTTP {response.status}"
    except urllib3.exceptions.HTTPError as error:
        reason = network_failure(error)
    raise UserError(
        f"cannot download {url} ({reason}).\n"
        "  Check the network, or set EMBRACE_BERT_MIRROR to a folder or URL with a copy."
    )
